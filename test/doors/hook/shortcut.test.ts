import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, globSync, readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { basename, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { launcherPath, refreshLauncher } from '../../../core/agents/adapter/launcher.ts';
import { HOOK_SHORTCUT, shellLauncher } from '../../../core/agents/adapter/launcher-scripts.ts';
import { HOSTS } from '../../../core/agents/hosts/registry.ts';
import { readTextIfPresent } from '../../../core/base/system/home.ts';
import { findProgram } from '../../../core/base/system/programs.ts';
import { readPayload } from '../../../core/doors/hook/call.ts';
import { noteInput } from '../../../core/doors/hook/closed-input.ts';
import { job } from '../../supervision/wakes/agents.ts';
import { createSandbox, ROOT, sandbox } from '../../support/sandbox.ts';

const DECISION = { kind: 'decision', content: 'Checkout retries carry an idempotency key.' };
const START = { hook_event_name: 'SessionStart', source: 'startup' };

test('each host names the variables that its hook reads', async () => {
  for (const file of globSync(join(ROOT, 'core/agents/hosts/*/hook.ts'))) {
    const read = [...readFileSync(file, 'utf8').matchAll(/\benv\.([A-Z_]+)/g)].map(([, name]) => name);
    const { variables = [] } = await HOSTS[basename(dirname(file))].loadHook();
    expect(variables, file).toEqual(expect.arrayContaining(read));
  }
});

test.skipIf(process.platform === 'win32')('a call that arrived during a stall is still read', async () => {
  const server = createServer().listen(join(sandbox().home, 'hook.sock'));
  await once(server, 'listening');
  const host = connect(server.address());
  const [[input]] = await Promise.all([once(server, 'connection'), once(host, 'connect')]);
  server.close();
  await setImmediate();
  const payload = readPayload(input, 1);
  host.end(JSON.stringify(START));
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  expect(await payload).toEqual(START);
});

// In order, on one runtime.
describe.skipIf(process.platform === 'win32' || !findProgram('curl', process.env))('through the launcher', () => {
  let box: ReturnType<typeof createSandbox>;
  let launcher: string;
  let runtimePid: number;
  const script = () => readTextIfPresent(join(box.mioHome, 'run', HOOK_SHORTCUT)) ?? '';
  const offered = () => vi.waitUntil(() => script().includes('curl'), { timeout: 60_000 });
  const session = (id) => box.mio.store.get('SELECT * FROM agent_sessions WHERE session_id = ?', id);
  const payloadOf = (session_id, fields) => JSON.stringify({ session_id, cwd: box.project, ...fields });

  function start(host, env) {
    const child = spawn(launcher, ['hook', host], { env: { ...box.env, MIO_HOOK_TIMEOUT_MS: '60000', ...env } });
    box.onDispose(() => child.kill('SIGKILL'));
    child.stdin.on('error', () => {});
    return child;
  }

  function hook(input, env = {}, host = 'claude-code') {
    const child = start(host, env);
    child.stdin.end(input);
    return text(child.stdout);
  }

  beforeAll(async () => {
    box = createSandbox();
    refreshLauncher(box.machine);
    await box.invoke('memory.record', DECISION);
    // What this launcher starts only shows that it was started, and the input that was left for it.
    const copy = { kind: 'node', executable: '/bin/sh', script: box.write('copy.sh', 'printf started:; cat') };
    launcher = box.write('launcher/mio', shellLauncher(box.mioHome, [copy], ''));
    chmodSync(launcher, 0o700);
    ({ pid: runtimePid } = await box.invoke('runtime.info'));
    const first = spawn(launcherPath(box.machine), ['hook', 'claude-code'], {
      env: { ...box.env, MIO_HOOK_TIMEOUT_MS: '60000' },
    });
    first.stdin.end(payloadOf('first', START));
    expect(await text(first.stdout)).toContain('idempotency');
    for (const host of ['codex', 'hermes']) noteInput(box.machine, host, true);
    await offered();
  }, 120_000);

  afterAll(() => box.dispose());

  test("the runtime answers once, and sees the hook's host and variables", async () => {
    const answer = await hook(payloadOf('a', START), { CLAUDE_CODE_ENTRYPOINT: 'sdk-ts', http_proxy: 'not a proxy' });
    expect(JSON.parse(answer).hookSpecificOutput.additionalContext).toContain('idempotency');
    expect(session('a')).toMatchObject({ host_pid: process.pid, headless: 1 });
    expect(await hook(payloadOf('a', { hook_event_name: 'UserPromptSubmit', prompt: 'go on' }))).toBe('');
    expect(session('a').state).toBe('working');
  });

  test.each([
    ['large', (json) => `${' '.repeat(3e6)}${json}`],
    ['utf-16', (json) => Buffer.from(`\uFEFF${json}\r\n`, 'utf16le')],
  ])('it reads %s input', async (id, spell) => {
    expect(await hook(spell(payloadOf(id, START)))).toContain('idempotency');
  });

  test.each([
    ['a bare run', { MIO_BARE_RUN: '1' }, 'codex'],
    ['a host that has not been seen to close its input', {}, 'gemini'],
    ['an unknown host', {}, 'nobody'],
    ['a variable that fits in no header', { TERMINAL_CWD: 'a\nb c\n' }, 'hermes'],
  ])('for %s, the input is left whole for a process', async (_, env, host) => {
    expect(await hook(payloadOf('b', START), env, host)).toBe(`started:${payloadOf('b', START)}`);
    expect(session('b')).toBeUndefined();
  });

  test('a host that leaves its input open is answered by a process, every time', async () => {
    for (const id of ['open-1', 'open-2']) {
      const child = spawn(launcherPath(box.machine), ['hook', 'qwen'], {
        env: { ...box.env, MIO_HOOK_TIMEOUT_MS: '60000' },
      });
      child.stdin.write(payloadOf(id, START));
      expect(await text(child.stdout)).toContain('idempotency');
    }
  });

  test('news is told once, and kept when the host has stopped listening to curl', async () => {
    const prompt = payloadOf('e', { hook_event_name: 'UserPromptSubmit', prompt: 'go on' });
    await hook(payloadOf('e', START));
    job(box, { host: 'claude-code', sessionId: 'e' }).exit(3);
    const unheard = start('claude-code');
    await once(unheard.stdout.destroy(), 'close');
    unheard.stdin.end(prompt);
    await once(unheard, 'exit');
    expect(box.mio.store.all('SELECT status FROM inbox')).toEqual([{ status: 'delivered' }]);
    expect(await hook(prompt)).toContain('exited with code 3');
    expect(await hook(prompt)).not.toContain('exited');
  });

  test('a runtime that hangs holds up one call, and answers again once it goes on', async () => {
    process.kill(runtimePid, 'SIGSTOP');
    const answer = await hook(payloadOf('c', START), { MIO_HOOK_TIMEOUT_MS: '' });
    const left = script();
    process.kill(runtimePid, 'SIGCONT');
    expect([answer, left]).toEqual([`started:${payloadOf('c', START)}`, '']);
    box.mio.store.write('sessions', () => {});
    await offered();
    expect(session('c')).toBeUndefined();
  });

  test('with the runtime stopped, the input is left whole for a process', async () => {
    await box.run(['runtime', 'stop']);
    expect(await hook(payloadOf('d', START))).toBe(`started:${payloadOf('d', START)}`);
  });
});
