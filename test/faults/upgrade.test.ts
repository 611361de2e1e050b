// A home that the last release filled and is still working in, met by today's build.
import { appendFileSync, existsSync, globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { claudeSession, storedTurns } from '../memory/observer/samples.ts';
import { requires } from '../support/requires.ts';
import { createSandbox, isAlive } from '../support/sandbox.ts';
import { hasRelease, releasedMio } from './release.ts';
import { execute, hook } from './support.ts';

const HOSTS = ['claude-code', 'codex', 'gemini', 'opencode', 'pi', 'workbuddy', 'hermes', 'cursor'];

/** The files by whose entries a host decides whether to ask for trust again. */
const TRUSTED = [
  '.codex/hooks.json',
  '.hermes/config.yaml',
  '.gemini/settings.json',
  '.cursor/mcp.json',
  '.workbuddy/mcp.json',
];

/** In a form that the release did not take for a secret. */
const PASSWORD = 'zq8vk2mw4xplumb';
const LOGIN = `sqlcmd -U sa -P ${PASSWORD}`;
const REDACTED = LOGIN.replace(PASSWORD, '[redacted]');
const SERVER = `echo before; echo ${LOGIN}; until [ -e stop ]; do sleep 0.1; done; echo after; exit 3`;

const canRun = process.platform !== 'win32' && requires('The upgrade', { "git's whole history": hasRelease() });

describe.runIf(canRun)('after an upgrade from the last release', () => {
  let box = null;
  let before = null;
  const read = (path) => readFileSync(join(box.home, path), 'utf8');
  const trustedFiles = () => Object.fromEntries(TRUSTED.map((path) => [path, read(path)]));
  const eventsOf = ({ id }) => box.mio.store.all('SELECT type FROM events WHERE source_id = ? ORDER BY id', id);

  function writeHistory() {
    const session = claudeSession(box, { time: Date.now() - 3_600_000 });
    session.write(
      session.turn('Why is the checkout slow?', 'The basket is priced once for each line.'),
      session.prompt(`Load the walrus fixtures with ${LOGIN}`),
      session.tool('Bash', { command: 'npm test' }, 'Exit code 1\nError: the table walrus is missing'),
      session.tool('Edit', { file_path: join(box.project, 'schema.sql') }),
      session.tool('Bash', { command: 'npm test' }),
      session.answer('Added the table.'),
      session.turn('把结账页面改成中文', '已经改好了。'),
    );
  }

  async function fillWithRelease() {
    const program = releasedMio();
    const released = (...words) => box.json(words, { program });
    writeHistory();
    for (const host of HOSTS) await released('install', host);
    const sidecar = await box.mcp({ program });
    const filled = {
      sidecar,
      note: await sidecar.call('memory_record', { content: 'Refunds go through the ledger', tags: ['money'] }),
      job: await sidecar.call('monitor_start', { command: SERVER, match: 'after', background: true }),
      fileWatch: await sidecar.call('watch_file', { path: box.write('shop-api/build.log', ''), ok: 'built' }),
      endedWatch: await sidecar.call('watch_check', { command: `echo ${LOGIN}` }),
      turns: (await released('turns', '--all')).turns.reverse(),
      runtime: (await released('runtime', 'status')).pid,
      trusted: trustedFiles(),
    };
    await sidecar.call('wait', { id: filled.endedWatch.id, since: 0 });
    appendFileSync(join(box.mioHome, 'logs/runtime.log'), `error Running ${LOGIN} failed\n`);
    return filled;
  }

  beforeAll(async () => {
    box = createSandbox();
    before = await fillWithRelease();
    // The least that can meet the home first: it needs no runtime, and is gone at once.
    await hook(box, 'SessionStart');
  });
  afterAll(() => box?.dispose());

  test('the job and the watch carry on under a new runtime, which nobody had to ask for', async () => {
    box.write('shop-api/stop', '');
    appendFileSync(join(box.project, 'build.log'), 'built\n');
    await expect.poll(() => eventsOf(before.job)).toEqual([{ type: 'match' }, { type: 'exit' }]);
    await expect.poll(() => eventsOf(before.fileWatch)).toEqual([{ type: 'succeeded' }]);
    expect(isAlive(before.runtime)).toBe(false);
    expect(await box.invoke('jobs.get', { id: before.job.id })).toMatchObject({ exitCode: 3 });
    const { lines } = await box.invoke('jobs.logs', { id: before.job.id, since: 0 });
    expect(lines.map(({ text }) => text)).toEqual(['before', REDACTED, 'after']);
  });

  test('turns and notes keep their ids and words, and are found', async () => {
    const essentials = ({ id, answer, startedAt, outcome }) => ({ id, answer, startedAt, outcome });
    await box.invoke('observer.once');
    expect(before.turns).toHaveLength(3);
    expect((await storedTurns(box)).map(essentials)).toEqual(before.turns.map(essentials));
    const best = async (query) => (await box.invoke('memory.search', { query })).results[0];
    expect(await best('refunds')).toMatchObject({ id: before.note.id, tags: ['money'] });
    expect(await best('结账')).toMatchObject({ id: before.turns[2].id });
    expect(box.mio.store.all('PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
  });

  test('a secret that the release missed is left only in the raw files of its job', async () => {
    expect(before.turns[1].prompt).toContain(PASSWORD);
    const holding = () =>
      globSync('{mio.db*,backups/*.db,logs/*.log,watches/*.log}', { cwd: box.mioHome }).filter((name) =>
        readFileSync(join(box.mioHome, name), 'latin1').includes(PASSWORD),
      );
    await expect.poll(() => box.mio.store.all('SELECT 1 FROM redaction_cursor')).toEqual([]);
    // Closing a file that SQLite has open in this process would drop its locks.
    box.mio.close();
    await expect.poll(holding).toEqual([]);
    expect(read('.mio-intelligence/logs/runtime.log')).toContain(`Running ${REDACTED} failed`);
  });

  test('an old sidecar still reads, and says why it neither writes nor runs a command', async () => {
    const { call } = before.sidecar;
    expect((await call('memory_query', { query: 'refunds' })).results[0].id).toBe(before.note.id);
    const refusal = { error: { code: 'store_newer', message: expect.stringContaining('Restart') } };
    expect(await call('memory_record', { content: 'Too late' })).toEqual(refusal);
    expect(await call('monitor_start', { command: 'touch deployed' })).toEqual(refusal);
    expect(existsSync(join(box.project, 'deployed'))).toBe(false);
  });

  test('the hook that the release installed reaches the new build', async () => {
    const [{ hooks }] = JSON.parse(read('.claude/settings.json')).hooks.UserPromptSubmit;
    const env = { ...box.env, MIO_HOOK_TIMEOUT_MS: '20000' };
    const running = execute('/bin/sh', ['-c', hooks[0].command], { env, cwd: box.project });
    const prompt = 'Do refunds go through the ledger?';
    running.child.stdin.end(
      JSON.stringify({ session_id: 'later', cwd: box.project, hook_event_name: 'UserPromptSubmit', prompt }),
    );
    expect((await running).stdout).toContain('Refunds go through the ledger');
    expect(box.mio.store.all("SELECT 1 FROM agent_sessions WHERE session_id = 'later'")).toHaveLength(1);
  });

  // Any other difference here needs a step in CHANGELOG.md.
  test('no host asks for trust again, but Codex for the one entry that a repair adds', async () => {
    expect(trustedFiles()).toEqual(before.trusted);
    for (const host of HOSTS) await box.invoke('hosts.install', { host });
    const { '.codex/hooks.json': codex, ...others } = trustedFiles();
    expect(before.trusted).toMatchObject(others);
    expect(JSON.parse(codex).hooks).toEqual({
      ...JSON.parse(before.trusted['.codex/hooks.json']).hooks,
      PreToolUse: [expect.anything()],
    });
  });
});
