import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive, sandbox } from '../../support/sandbox.ts';
import { linesOf } from './rig.ts';

const onPosix = test.runIf(process.platform !== 'win32');
const typesOf = ({ events }) => events.map(({ type }) => type);

async function killRuntime(box) {
  const { pid } = await box.invoke('runtime.info');
  process.kill(pid, 'SIGKILL');
  await expect.poll(() => isAlive(pid)).toBe(false);
}

onPosix('the command line starts, controls and waits for watches', async () => {
  const box = sandbox();
  const { id, ...watch } = await box.json(['watch', 'check', 'test -f up', '--interval', '1h', '--fail', 'down']);
  expect(watch).toMatchObject({ lifecycle: 'active', health: 'healthy', intervalSeconds: 3600 });
  expect(await box.json(['watch', 'update', id, '--no-fail', '--name', 'server'])).toMatchObject({ fail: null });
  expect(await box.json(['wait', 'server', '--timeout', '0.1'])).toMatchObject({ events: [], next: 0, ended: false });
  box.write('shop-api/up', '');
  expect(await box.json(['watch', 'check', id])).toMatchObject({ id, taskState: 'succeeded' });

  const waited = await box.json(['wait', id]);
  expect(waited).toMatchObject({ events: [{ type: 'succeeded', sourceId: id }], ended: true });
  expect((await box.run(['wait', id, '--since', `${waited.next}`])).stdout).toBe(`${id} is over (succeeded).\n`);
  expect((await box.run(['watch', 'list'])).stdout).toContain(`${id}\tcheck\tactive\tsucceeded\thealthy`);
  expect((await box.json(['episodes', 'snooze', id, '0.2'])).episodes).toMatchObject([{ state: 'snoozed' }]);
  expect(typesOf(await box.json(['wait', id, '--since', '0']))).toContain('succeeded');
  await expect.poll(async () => typesOf(await box.invoke('events.list'))).toEqual(['reminder', 'succeeded']);
  expect(typesOf(await box.json(['events']))).toEqual(['succeeded', 'reminder']);
  expect((await box.run(['watch', 'file', 'x', '--silence', 'long'])).code).toBe(2);
});

onPosix('watches outlive SIGKILL of the runtime, with each event once, and so does a wait', async () => {
  const box = sandbox();
  const log = box.write('shop-api/build.log', '');
  const { id } = await box.invoke('watches.file', { path: log, ok: 'DONE', deadline: '0' });
  const { next } = await box.invoke('wait', { id });
  const { call } = await box.mcp();
  const waiting = call('wait', { id, since: next });
  await expect.poll(() => box.mio.store.all('SELECT * FROM waits').length).toBe(1);
  await killRuntime(box);
  appendFileSync(log, 'DONE\n');
  expect(typesOf(await waiting)).toEqual(['succeeded']);
  await killRuntime(box);
  await box.invoke('watches.checkNow', { id });
  expect(typesOf(await box.invoke('events.list', { since: 0 }))).toEqual(['deadline', 'succeeded']);
});

onPosix(
  "a check that hung when the runtime was killed is ended, and the next has the caller's environment",
  async () => {
    const box = sandbox();
    const command = 'test -f pid && echo "at $PLACE" && exit; echo $$ > pid; exec sleep 600';
    const caller = { env: { ...box.env, PLACE: 'staging' } };
    const { id } = await box.invoke('watches.check', { command, timeoutSeconds: 600 }, caller);
    const pidFile = join(box.project, 'pid');
    await expect.poll(() => linesOf(pidFile)).toHaveLength(1);
    const pid = Number(linesOf(pidFile)[0]);
    box.onDispose(() => isAlive(pid) && process.kill(pid));
    await killRuntime(box);
    expect((await box.invoke('wait', { id })).events[0].text).toContain('at staging');
    expect(isAlive(pid)).toBe(false);
  },
);

onPosix('over MCP, only the tool that hosts ask about can make a command run', async () => {
  const box = sandbox();
  const { call, client } = await box.mcp();
  const { tools } = await client.listTools();
  expect(tools.find(({ name }) => name === 'watch_check').annotations.destructiveHint).toBe(true);
  const { id } = await call('watch_check', { command: 'exit 1', name: 'ci', interval_s: 3600 });
  expect((await call('watch_manage', { action: 'pause', id })).lifecycle).toBe('paused');
  const refusals = [
    await call('watch_manage', { action: 'resume', id }),
    await call('watch_manage', { action: 'check', id: 'ci' }),
    await call('watch_manage', { action: 'update', id, expire_s: 0 }),
    await call('more', { tool: 'watch_check', arguments: { command: 'touch ran' } }),
    await call('watch_manage', { action: 'update', id, command: 'touch ran' }),
  ];
  expect(refusals.map(({ error }) => error.code)).toEqual([...Array(4).fill('denied'), 'invalid_input']);
  expect(existsSync(join(box.project, 'ran'))).toBe(false);

  expect((await call('watch_check', { id })).lifecycle).toBe('active');
  await call('watch_check', { id, command: 'touch ran' });
  expect(typesOf(await call('wait', { id }))).toEqual(['succeeded']);
  expect(await call('wait', { id })).toMatchObject({ events: [], ended: true, status: 'succeeded' });
  expect((await call('watch_manage', { action: 'resolve', id })).episodes).toMatchObject([{ state: 'resolved' }]);
});

test('over MCP, a cancelled wait loses nothing, and output is brief unless more is asked for', async () => {
  const box = sandbox();
  const { call, client } = await box.mcp();
  const { id } = await call('watch_file', { path: 'build.log', ok: '', fail: 'ERROR', deadline: '1h' });
  const updated = await call('watch_manage', { action: 'update', id, fail: '', clear: ['deadline'] });
  expect([updated.controlRevision, updated.deadlineAt]).toEqual([2, undefined]);
  expect((await call('watch_manage', { action: 'update', id, silence_s: -1 })).error.message).toMatch(/^silence_s: /);
  const waits = () => box.mio.store.all('SELECT * FROM waits').length;
  const cancel = new AbortController();
  const waiting = client.callTool({ name: 'wait', arguments: { id } }, undefined, { signal: cancel.signal });
  await expect.poll(waits).toBe(1);
  cancel.abort();
  await expect(waiting).rejects.toThrow();
  await expect.poll(waits).toBe(0);

  box.write('shop-api/build.log', `${`${'word '.repeat(100)}\n`.repeat(50)}ERROR at last\n`);
  expect((await call('wait', { id })).events).toMatchObject([{ text: 'build.log failed: ERROR at last' }]);
  const { output } = await call('watch_manage', { action: 'inspect', id });
  expect([output.length, output.at(-1)]).toEqual([8, 'ERROR at last']);
  expect(output.join('\n').length).toBeLessThanOrEqual(1000);
  expect((await call('watch_manage', { action: 'inspect', id, lines: 40 })).output).toHaveLength(40);
  expect(await call('watch_manage', { action: 'list' })).toMatchObject({
    watches: [{ id, taskState: 'failed' }],
    episodes: [{ sourceId: id, kind: 'failed' }],
  });
});

test("watch_manage ignores filler in other actions' fields, and names a real mistake", async () => {
  const { call } = await sandbox().mcp();
  const filler = { id: '', lines: 0, includeClosed: false, members: [], silence_s: 0 };
  const { id } = await call('watch_manage', { ...filler, action: 'deadline', deadline: '1h' });
  expect((await call('watch_manage', { ...filler, action: 'list' })).watches).toMatchObject([{ id }]);
  const { error } = await call('watch_manage', { action: 'pause', id, deadline: '2h' });
  expect(error.message).toBe('This action does not take "deadline"');
});

test('looking at a watch starts a runtime when the last one has died', async () => {
  const box = sandbox();
  const { id } = await box.invoke('watches.file', { path: 'build.log', ok: 'DONE' });
  await killRuntime(box);
  box.write('shop-api/build.log', 'DONE\n');
  await expect.poll(async () => (await box.invoke('watches.inspect', { id })).taskState).toBe('succeeded');
});

onPosix("wait and groups serve jobs too, and a job's failure needs attention", async () => {
  const box = sandbox();
  const start = (name, code) => {
    const command = `until test -f ${name}; do sleep 0.05; done; exit ${code}`;
    return box.invoke('jobs.start', { command, name });
  };
  const [, tests] = [await start('lint', 0), await start('tests', 3)];
  const group = await box.invoke('watches.group', { members: ['lint', 'tests'] });
  const { call } = await box.mcp();
  expect(await call('wait', { id: 'tests', timeout_s: 0.1 })).toEqual({
    events: [],
    next: 0,
    ended: false,
    status: 'running',
  });
  box.write('shop-api/lint', '');
  expect(await call('wait', { id: 'lint' })).toMatchObject({ events: [{ type: 'exit' }], ended: true });
  expect(await box.invoke('watches.summary')).toMatchObject({ active: 1, needsAttention: 0 });
  box.write('shop-api/tests', '');
  expect((await call('wait', { id: group.id })).events).toMatchObject([{ type: 'failed' }]);
  const { episodes } = await box.invoke('episodes.list', { sourceId: tests.id });
  expect(episodes).toMatchObject([{ kind: 'failed', state: 'open' }]);
});
