// The routes by which a wake leaves Mio, with real hook processes, jobs and runtime.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { pluginSource as opencodePlugin } from '../../../core/agents/hosts/opencode/plugin.ts';
import { pluginSource as piPlugin } from '../../../core/agents/hosts/pi/plugin.ts';
import { findSession } from '../../../core/supervision/sessions/sessions.ts';
import { isAlive, MIO, sandbox } from '../../support/sandbox.ts';
import { agent, IN_TERMINAL, idleAgent, job, PATIENT } from './agents.ts';

const FAILING = [process.execPath, '-e', 'console.log("linker " + 6 * 7); process.exit(3)'];
const runFor = (box, session) =>
  box.json(['run', '--background', '--name', 'build', '--session', session, '--', ...FAILING]);
const wakes = async (box) => (await box.invoke('wakes.list')).wakes;
const stopPayload = (box, session_id) => JSON.stringify({ session_id, cwd: box.project, hook_event_name: 'Stop' });

describe("Claude Code's waiter", () => {
  async function waiter(box, sessionId) {
    const child = box.start(['hook', 'claude-code', '--wait'], { env: { ...PATIENT, ...IN_TERMINAL } });
    const ended = Promise.all([once(child, 'exit'), text(child.stderr)]).then(([[code], stderr]) => ({ code, stderr }));
    child.stdin.end(stopPayload(box, sessionId));
    await expect.poll(() => findSession(box.mio.store, sessionId).waiter_pid).toBe(child.pid);
    return { pid: child.pid, ended };
  }

  test("exits 2 with the wake when its own session's job ends", async () => {
    const box = sandbox();
    const [owner] = ['a', 'b'].map((id) => idleAgent(box, 'claude-code', id));
    const [own, other] = await Promise.all([waiter(box, 'a'), waiter(box, 'b')]);
    await runFor(box, 'a');
    const { code, stderr } = await own.ended;
    expect([code, stderr]).toEqual([2, expect.stringMatching(/^\[Mio\] Job "build" .* exited with code 3/)]);
    expect(stderr).not.toContain('linker 42');
    expect(owner.prompt(stderr)).toContain('linker 42');
    expect(await wakes(box)).toMatchObject([{ sessionId: 'a', status: 'confirmed' }]);
    expect(isAlive(other.pid)).toBe(true);
  });

  test('is the only one after several turns, and leaves with its session', async () => {
    const box = sandbox();
    const session = idleAgent(box, 'claude-code', 'a');
    const waiters = [];
    for (let turn = 0; turn < 4; turn++) waiters.push(await waiter(box, 'a'));
    const last = waiters.pop();
    for (const { ended } of waiters) expect(await ended).toEqual({ code: 0, stderr: '' });
    expect(isAlive(last.pid)).toBe(true);
    session.end();
    expect(await last.ended).toEqual({ code: 0, stderr: '' });
  });

  test('starts another runtime when the one that it depends on is killed', async () => {
    const box = sandbox();
    idleAgent(box, 'claude-code', 'a');
    const { ended } = await waiter(box, 'a');
    const untilGo = "setInterval(() => require('fs').existsSync('go') && process.exit(3), 50)";
    await box.json(['run', '--background', '--session', 'a', '--', process.execPath, '-e', untilGo]);
    process.kill((await box.json(['runtime', 'status'])).pid, 'SIGKILL');
    box.write(join(box.project, 'go'), '');
    expect(await ended).toEqual({ code: 2, stderr: expect.stringContaining('exited with code 3') });
  });

  test.runIf(process.platform !== 'win32')(
    "stays with a streamed session for as long as its host's sidecar",
    async () => {
      const box = sandbox();
      const streamed = ['-e', 'setInterval(() => {}, 1000)', '--', '--input-format', 'stream-json'];
      const [host, sidecar] = [spawn(process.execPath, streamed), spawn(process.execPath, streamed)];
      onTestFinished(() => [host, sidecar].forEach((child) => void child.kill('SIGKILL')));
      box.write(join(box.mioHome, 'run/sidecars', `${host.pid}`), `${sidecar.pid}`);
      idleAgent(box, 'claude-code', 'a');
      const env = { CLAUDE_CODE_ENTRYPOINT: 'claude-desktop', CLAUDE_PID: `${host.pid}` };
      const ended = box.run(['hook', 'claude-code', '--wait'], { input: stopPayload(box, 'a'), env });
      await expect.poll(() => findSession(box.mio.store, 'a').waiter_pid).not.toBeNull();
      sidecar.kill('SIGKILL');
      expect(await ended).toEqual({ code: 0, stdout: '', stderr: '' });
    },
  );

  test.each([
    ['a headless run', { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' }],
    ['a program that is not Claude Code', {}],
  ])('does not wait in %s', async (_, env) => {
    const box = sandbox();
    const result = await box.run(['hook', 'claude-code', '--wait'], { input: stopPayload(box, 'a'), env });
    expect(result).toEqual({ code: 0, stdout: '', stderr: '' });
  });

  test.runIf(process.platform !== 'win32')(
    'leaves when its host is killed, whose session then counts as gone',
    async () => {
      const box = sandbox();
      const script = `for (const more of [[], ['--wait']]) child_process.spawnSync(process.execPath, [process.env.SCRIPT, 'hook', 'claude-code', ...more], { input: process.env.INPUT })`;
      const env = { ...box.env, ...PATIENT, ...IN_TERMINAL, SCRIPT: MIO, INPUT: stopPayload(box, 'a') };
      const host = spawn(process.execPath, ['-e', script], { env });
      onTestFinished(() => void host.kill('SIGKILL'));
      const waiterPid = await vi.waitUntil(() => findSession(box.mio.store, 'a')?.waiter_pid, 30_000);
      job(box, { host: 'claude-code', sessionId: 'a' }).emit('warning', 'restarted');
      expect(agent(box, 'codex', 'b').start()).not.toContain('Missed');
      host.kill('SIGKILL');
      await expect.poll(() => isAlive(waiterPid)).toBe(false);
      expect(agent(box, 'codex', 'c').start()).toContain('Missed');
    },
  );

  test("carries a loop's tick when its time comes, while the runtime skips those of a busy session", async () => {
    const box = sandbox();
    const { store } = box.mio;
    idleAgent(box, 'claude-code', 'a');
    agent(box, 'claude-code', 'busy').prompt();
    for (const id of ['a', 'busy']) await box.json(['loop', 'start', '--every', '1h', '--session', id, 'Check', 'CI']);
    const { ended } = await waiter(box, 'a');
    store.write('wakes', () => store.run('UPDATE loops SET next_at = ?', Date.now() + 500));
    expect(await ended).toEqual({ code: 2, stderr: expect.stringContaining('run 1 of at most 50:\nCheck CI') });
    await expect
      .poll(async () => (await box.invoke('loops.list')).loops)
      .toMatchObject([
        { sessionId: 'busy', runs: 0, skipped: 1 },
        { sessionId: 'a', runs: 1, skipped: 0 },
      ]);
  });

  test('carries a test wake', async () => {
    const box = sandbox();
    expect(await box.json(['wake', 'test', 'claude'])).toMatchObject({ error: { code: 'not_found' } });
    expect(await box.json(['wake', 'test', 'gemini'])).toMatchObject({ error: { code: 'unsupported' } });
    const session = idleAgent(box, 'claude-code', 'a');
    expect(await box.json(['wake', 'test', 'claude', '--timeout', '1'])).toMatchObject({
      confirmed: false,
      error: { code: 'timed_out' },
    });
    const { ended } = await waiter(box, 'a');
    const tested = box.json(['wake', 'test', 'claude']);
    session.prompt((await ended).stderr);
    expect(await tested).toMatchObject({ confirmed: true, sessionId: 'a' });
  });
});

describe.runIf(process.platform !== 'win32')('codex queue', () => {
  function withCodex(script) {
    const box = sandbox();
    const codex = box.write('bin/codex', `#!/bin/sh\n${script}\n`);
    chmodSync(codex, 0o755);
    box.env.PATH = `${dirname(codex)}${delimiter}${box.env.PATH}`;
    return box;
  }

  test('gets the wake, which counts only once the thread shows it', async () => {
    const box = withCodex('printf "%s\\0" "$@" > ~/queuing && mv ~/queuing ~/queued');
    const owner = idleAgent(box, 'codex', 'thread');
    await runFor(box, 'thread');
    await expect.poll(() => existsSync(join(box.home, 'queued'))).toBe(true);
    const words = readFileSync(join(box.home, 'queued'), 'utf8').split('\0');
    expect(words).toEqual(['queue', '--thread', 'thread', '--message', expect.stringContaining('code 3'), '']);
    expect(await wakes(box)).toMatchObject([{ status: 'sent' }]);
    owner.prompt(words[4]);
    expect(await wakes(box)).toMatchObject([{ status: 'confirmed' }]);
  });

  test('failing leaves the event for the next prompt', async () => {
    const box = withCodex('echo "unknown command" >&2; exit 2');
    const owner = idleAgent(box, 'codex', 'thread');
    await runFor(box, 'thread');
    await expect
      .poll(() => wakes(box))
      .toMatchObject([{ status: 'lost', problem: expect.stringContaining('unknown command') }]);
    expect(owner.prompt()).toContain('exited with code 3');
  });
});

test("a watch's verdict reaches its owner, unless the watch is closed first", async () => {
  const box = sandbox();
  const owner = idleAgent(box, 'gemini', 'a');
  const watch = (name) =>
    box.invoke('watches.check', { name, command: `echo ${name}` }, { host: 'gemini', sessionId: 'a' });
  await watch('kept');
  const closed = await watch('closed');
  await expect.poll(async () => (await box.invoke('wakes.inbox')).messages).toHaveLength(2);
  await box.invoke('watches.close', { id: closed.id });
  expect(owner.prompt().match(/Watch "\w+" \S+ \w+/g)).toEqual([expect.stringMatching(/"kept" .* succeeded/)]);
});

describe('with Mio deleted', () => {
  const load = async (source) => {
    const box = sandbox();
    const file = box.write('mio.mjs', source({ command: [join(box.home, 'missing')], env: {} }));
    return (await import(pathToFileURL(file).href)).default;
  };

  test("pi's extension lets every event pass", async () => {
    const handlers = new Map();
    (await load(piPlugin))({ on: (name, handler) => handlers.set(name, handler) });
    const context = { sessionManager: { getSessionId: () => 's' }, cwd: '/', hasUI: true };
    const event = { prompt: 'hi', toolName: 'bash', input: {}, content: [] };
    for (const handler of handlers.values()) expect((await handler(event, context)) ?? {}).toEqual({});
    expect(handlers.size).toBeGreaterThan(5);
  });

  test("OpenCode's plugin leaves a prompt as it is", async () => {
    const hooks = await (await load(opencodePlugin)).server({ directory: '/' });
    const parts = [{ id: 'p', type: 'text', text: 'hi' }];
    await hooks['chat.message']({ sessionID: 's' }, { message: { id: 'm' }, parts });
    await hooks.dispose();
    expect(parts).toHaveLength(1);
  });
});
