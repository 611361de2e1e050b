import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { gate, isPosix } from '../jobs/support.ts';
import { AGENT, listener, PERSON, SERVER, stackBox, unusedPort, variablesAt } from './support.ts';

const API = 'processes:\n  api: {command: node server.cjs, port: auto}\n';
const STACK = `processes:
  worker:
    command: trap 'echo worker >> stops; exit' TERM; echo worker >> starts; echo connected; sleep 300 & wait
    after: [api]
    ready: {line: connected}
  api:
    command: trap 'echo api >> stops; exit' TERM; echo api >> starts; node server.cjs & wait
    port: auto
    after: migrate
  migrate:
    command: sleep 0.1; echo migrate >> starts
    ready: {exit: 0}
`;

const names = ({ jobs }) => jobs.map(({ name }) => name);

describe.runIf(isPosix)('a stack', () => {
  test('starts in order, stays as it is at a second up, and stops in reverse', async () => {
    const box = stackBox({ 'mio.yaml': STACK, '.env': 'GREETING=hello' });
    const started = await box.up();
    expect(started).toMatchObject({
      failures: [],
      waiting: [],
      jobs: [{ health: 'ready', timeoutAt: null }, { health: 'ready' }, { exitCode: 0 }],
    });
    expect(await variablesAt(started.jobs[1].url)).toMatchObject({ GREETING: 'hello' });
    expect((await box.up()).jobs.map(({ id }) => id)).toEqual(started.jobs.map(({ id }) => id));
    expect(box.read('starts')).toBe('migrate\napi\nworker\n');
    expect(await box.stack()).toMatchObject({ name: 'shop-api', status: 'running' });
    expect(names(await box.invoke('stacks.down'))).toEqual(['worker', 'api']);
    expect(box.read('stops')).toBe('worker\napi\n');
    expect((await box.stack()).status).toBe('stopped');
    expect((await box.up(['api'])).jobs[0].url).toBe(started.jobs[1].url);
  });

  test('replaces only the process whose description has changed', async () => {
    const box = stackBox({ 'mio.yaml': `${API}  other: {command: node server.cjs, port: auto, env: {A: 1}}` });
    const [api, other] = (await box.up()).jobs;
    box.write('mio.yaml', box.read('mio.yaml').replace('A: 1', 'A: 2'));
    expect((await box.up()).jobs).toMatchObject([{ id: api.id }, { url: other.url }]);
    expect((await variablesAt(other.url)).A).toBe('2');
  });

  test.each([
    ['{command: echo no database; exit 3, ready: {line: up}}', 'db exited with code 3.'],
    ['{command: echo no database, ready: {line: up}}', 'db exited with code 0. It had not become ready.'],
    [
      '{command: echo no database; sleep 300, ready: {line: up, timeout: 0.5}}',
      'db is not ready after 0.5 s: no line matches /up/.',
    ],
  ])("fails with the culprit's last lines: %s", async (db, message) => {
    const box = stackBox({ 'mio.yaml': `processes:\n  db: ${db}\n  api: {command: touch ran, after: db}` });
    expect(await box.up()).toMatchObject({
      failures: [{ name: 'db', message, lines: ['no database'] }],
      waiting: ['api'],
    });
    expect(box.has('ran')).toBe(false);
  });

  test('a process without a check that fails at once fails the start', async () => {
    const slow = "{ command: 'until [ -e go ]; do sleep 0.05; done; echo up; sleep 600', ready: { line: up } }";
    const box = stackBox({ 'mio.yaml': `processes:\n  worker: { command: echo broken; exit 1 }\n  slow: ${slow}` });
    const starting = box.up();
    await expect.poll(() => box.invoke('jobs.get', { id: 'worker' })).toMatchObject({ status: 'exited' });
    box.write('go', '');
    expect((await starting).failures).toMatchObject([{ name: 'worker', lines: ['broken'] }]);
    expect((await box.stack()).status).toBe('troubled');
  });

  test('two worktrees run side by side, and a name means the nearer job', async () => {
    const box = stackBox({ 'mio.yaml': API.replace('port:', 'cwd: api, port:'), 'api/server.cjs': SERVER });
    box.git(box.project, 'add', '.');
    box.git(box.project, 'commit', '-m', 'Stack');
    const cwd = join(box.home, 'topic');
    box.git(box.project, 'worktree', 'add', cwd);
    const [[main], [topic]] = (await Promise.all([box.up(), box.up([], { cwd })])).map(({ jobs }) => jobs);
    expect(main.url).not.toBe(topic.url);
    expect((await box.invoke('jobs.get', { id: 'api' }, { cwd })).id).toBe(topic.id);
    await box.invoke('stacks.down', {}, { cwd });
    expect((await variablesAt(main.url)).PWD).toBe(join(box.project, 'api'));
  });

  test('a taken port is refused with its holder, which would otherwise pass for ready', async () => {
    const { port, close } = await listener();
    onTestFinished(close);
    const box = stackBox({ 'mio.yaml': API.replace('auto', port) });
    const [{ message }] = (await box.up()).failures;
    expect(message).toMatch(new RegExp(`api cannot start. Port ${port} is held by .*\\(pid ${process.pid}\\)`));
  });

  test('a job that dies of EADDRINUSE names the job that holds the port', async () => {
    const box = stackBox();
    const caller = { env: { ...box.env, PORT: `${await unusedPort()}` } };
    const first = await box.invoke('jobs.start', { name: 'first', command: 'node server.cjs', ready: {} }, caller);
    expect((await box.invoke('jobs.ready', { id: first.id })).url).toBe(`http://localhost:${caller.env.PORT}`);
    const { id } = await box.invoke('jobs.start', { command: 'node server.cjs' }, caller);
    await box.invoke('jobs.wait', { id });
    expect(box.events(id)[0].summary).toContain(`Port ${caller.env.PORT} is held by the job "first" (${first.id})`);
  });

  test('an unhealthy process is one episode, which its recovery resolves, also under the next runtime', async () => {
    const box = stackBox({ 'mio.yaml': API.replace('}', ', health: {url: /, interval: 0.1, failures: 2}}') });
    const [{ id }] = (await box.up()).jobs;
    box.write('sick', '');
    await expect
      .poll(box.episodes)
      .toMatchObject([{ kind: 'unhealthy', summary: expect.stringContaining('status 503') }]);
    expect((await box.stack()).status).toBe('troubled');
    await box.stopRuntime();
    box.startRuntime();
    rmSync(join(box.project, 'sick'));
    await expect.poll(box.episodes).toEqual([]);
    expect(box.events(id).map(({ type }) => type)).toEqual(['unhealthy']);
    expect((await box.stack()).jobs[0].health).toBe('ready');
  });

  test("a restarted process is not ready by its last run's line", async () => {
    const command = `${gate('go')}; rm go; echo up; ${gate('end')}; rm end`;
    const box = stackBox({
      'mio.yaml': `processes:\n  w:\n    command: ${command}\n    restart: always\n    ready: {line: ^up}`,
      go: '',
    });
    const [{ id }] = (await box.up()).jobs;
    box.write('end', '');
    await expect.poll(() => box.invoke('jobs.get', { id })).toMatchObject({ restarts: 1 });
    expect((await box.invoke('jobs.ready', { id, timeoutSeconds: 0.2 })).health).toBe('starting');
    box.write('go', '');
    expect((await box.invoke('jobs.ready', { id })).health).toBe('ready');
  });

  test('a failure that comes after the answer is left to a wake', async () => {
    const box = stackBox({
      'mio.yaml': `processes:\n  slow:\n    command: ${gate('go')}; exit 3\n    ready: {exit: 0}`,
    });
    const unheard = async () => (await box.invoke('wakes.inbox')).messages.length;
    await box.invoke('stacks.up', { waitSeconds: 0 }, AGENT);
    const later = box.invoke('stacks.up', {}, PERSON);
    box.write('go', '');
    expect([(await later).failures.length, await unheard()]).toEqual([1, 1]);
  });

  test('a start that outlasts its call carries on, and the same call takes it up', async () => {
    const box = stackBox({
      'mio.yaml': `${API.replace('}', ', after: slow}')}  slow:\n    command: ${gate('go')}\n    ready: {exit: 0}`,
    });
    expect(await box.invoke('stacks.up', { waitSeconds: 0 }, AGENT)).toMatchObject({ waiting: ['api', 'slow'] });
    const again = box.up([], AGENT);
    box.write('go', '');
    expect(await again).toMatchObject({ waiting: [], jobs: [{ health: 'ready', sessionId: 's1' }, { exitCode: 0 }] });
    expect((await box.invoke('audit.list')).entries).toHaveLength(1);
  });
});

describe.runIf(isPosix)("an agent's up", () => {
  const TWO =
    'processes:\n  a: {command: touch a, ready: {exit: 0}}\n  b: {command: echo $MODE > b, after: a, ready: {exit: 0}}';

  test('starts nothing when any command is denied', async () => {
    const box = stackBox({ 'mio.yaml': TWO });
    await box.invoke('settings.update', { denyPatterns: ['^echo .* b$'] });
    await expect(box.up([], AGENT)).rejects.toThrow('deny pattern');
    expect(box.has('a')).toBe(false);
  });

  test('is one question, and what was approved is what runs', async () => {
    const box = stackBox({ 'mio.yaml': TWO, '.env': 'MODE=approved-value\nNODE_OPTIONS=--no-warnings' });
    await box.invoke('settings.update', { commands: 'ask' });
    const closed = new AbortController();
    onTestFinished(() => closed.abort());
    box.invoke('approvals.attend', {}, PERSON, closed.signal);
    const starting = box.up([], AGENT);
    await expect.poll(async () => (await box.invoke('approvals.list')).approvals).toHaveLength(1);
    const [{ id, command }] = (await box.invoke('approvals.list')).approvals;
    expect(command).toBe(
      '# a, with MODE\nNODE_OPTIONS=--no-warnings\ntouch a\n# b, with MODE\nNODE_OPTIONS=--no-warnings\necho $MODE > b',
    );
    box.write('mio.yaml', TWO.replace('touch a', 'touch swapped'));
    box.write('.env', 'MODE=swapped');
    await box.invoke('approvals.answer', { id, approve: true }, PERSON);
    await starting;
    expect([box.has('a'), box.has('swapped'), box.read('b')]).toEqual([true, false, 'approved-value\n']);
    expect(box.mio.store.db.serialize().includes('approved-value')).toBe(false);
    expect(box.mio.store.db.serialize().includes('--no-warnings')).toBe(false);
    await expect(box.invoke('stacks.prepare', { ticket: 'ticket_1', name: 'a' }, AGENT)).rejects.toMatchObject({
      code: 'denied',
    });
  });
});

test.runIf(process.platform !== 'win32')('a process with a terminal gets ready, and can be typed into', async () => {
  const box = stackBox({
    'mio.yaml': `processes:
  console:
    command: test -t 0 && echo "up in $MODE" && read word && echo $word > typed && sleep 60
    env: {MODE: colour}
    tty: true
    ready: {line: ^up in colour$}
`,
  });
  expect((await box.up()).jobs).toMatchObject([{ tty: true, status: 'running' }]);
  await box.invoke('jobs.send', { id: 'console', text: 'hello' });
  await expect.poll(() => box.has('typed') && box.read('typed')).toBe('hello\n');
  expect((await box.invoke('stacks.down')).jobs).toMatchObject([{ status: 'stopped', leftovers: 0 }]);
});
