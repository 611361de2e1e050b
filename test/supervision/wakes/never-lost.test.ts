import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { launcherPath, refreshLauncher } from '../../../core/agents/adapter/launcher.ts';
import { openMio } from '../../../core/base/store/mio.ts';
import { findSession } from '../../../core/supervision/sessions/sessions.ts';
import { reconcileSessions } from '../../../core/supervision/tracking/session-states.ts';
import { lateCallsFolder, recordLateCalls } from '../../../core/supervision/wakes/late-calls.ts';
import { isAlive, sandbox } from '../../support/sandbox.ts';
import { agent, IN_TERMINAL, idleAgent, job, PATIENT, turn } from './agents.ts';

const HOUR = 3600;
const stateOf = (box) => findSession(box.mio.store, 'a').state;

/** Lets `act` play a session whose hooks find another writer in the database. */
function whileBusy(box, act) {
  const mio = openMio(box.machine, 'hook', { busyTimeoutMs: 1 });
  mio.store.get('SELECT 1');
  box.mio.store.write([], () => act(agent({ ...box, mio }, 'codex', 'a')));
  mio.close();
}

test('a turn that ends while the database is busy is recorded afterwards, and the doctor tells of it', async () => {
  const box = sandbox();
  const session = idleAgent(box, 'codex', 'a');
  whileBusy(box, (busy) => {
    busy.prompt('a private word');
    busy.stop();
  });
  const folder = lateCallsFolder(box.machine);
  expect(
    readdirSync(folder)
      .map((name) => readFileSync(join(folder, name), 'utf8'))
      .join(),
  ).not.toContain('private');
  session.prompt();
  expect([stateOf(box), readdirSync(folder)]).toEqual(['working', []]);

  whileBusy(box, (busy) => busy.stop());
  job(box, session).exit(3);
  recordLateCalls(box.mio);
  expect(session.wakeAfter(2)).toContain('exited with code 3');
  expect((await box.invoke('hosts.doctor')).findings).toContainEqual(
    expect.objectContaining({ id: 'codex:gave-up', detail: expect.stringMatching(/3 times.*database was busy/) }),
  );
});

test('a late call outlasts a process that does not get to commit it', () => {
  const box = sandbox();
  idleAgent(box, 'codex', 'a').prompt();
  whileBusy(box, (busy) => busy.stop());
  box.mio.store.db.exec("CREATE TEMP TRIGGER dies BEFORE INSERT ON revisions BEGIN SELECT raise(ABORT, 'died'); END");
  expect(() => recordLateCalls(box.mio)).toThrow('died');
  box.mio.close();
  recordLateCalls(box.mio);
  expect(stateOf(box)).toBe('idle');
});

test('the runtime takes up a late call by itself', async () => {
  const box = sandbox();
  idleAgent(box, 'codex', 'a').prompt();
  await box.invoke('runtime.info');
  whileBusy(box, (busy) => busy.stop());
  await expect.poll(() => stateOf(box)).toBe('idle');
});

test.each(['elsewhere', '/a\0b', `/${'a'.repeat(300)}`])(
  'a call with an impossible folder counts, without it (%#)',
  (cwd) => {
    const box = sandbox();
    idleAgent(box, 'codex', 'a').prompt('go on', { cwd });
    expect(findSession(box.mio.store, 'a')).toMatchObject({ state: 'working', cwd: box.project });
  },
);

test('the transcript ends a turn whose hook was killed', () => {
  const box = sandbox();
  const session = idleAgent(box, 'codex', 'a');
  session.prompt();
  turn(box, session);
  expect(reconcileSessions(box.mio)).toBeLessThan(Infinity);
  expect(stateOf(box)).toBe('working');
  box.clock.offset += 20_000;
  reconcileSessions(box.mio);
  expect(stateOf(box)).toBe('idle');
});

test.each([-HOUR, -48 * HOUR, 48 * HOUR])('a clock that steps by %i seconds loses no wake', (step) => {
  const box = sandbox();
  const session = idleAgent(box, 'codex', 'a');
  const [first, second] = [job(box, session), job(box, session, 'deploy')];
  first.exit(1);
  expect(session.turnAfter(2)).toContain('build');
  box.clock.offset += step * 1000;
  reconcileSessions(box.mio);
  second.exit(2);
  expect(session.wakeAfter(2)).toContain('deploy');
});

test('the board and the doctor tell of a session whose waiter was killed, and its news stays unread', async () => {
  const box = sandbox({ env: { PATH: '/usr/bin:/bin' } });
  const session = idleAgent(box, 'claude-code', 'a');
  const warnings = async () => (await box.invoke('hosts.doctor')).findings.filter(({ id }) => id.endsWith(':waiter'));
  const waiter = box.start(['hook', 'claude-code', '--wait'], { env: { ...IN_TERMINAL, ...PATIENT } });
  waiter.stdin.end(JSON.stringify({ session_id: 'a', cwd: box.project, hook_event_name: 'Stop' }));
  await expect.poll(() => findSession(box.mio.store, 'a').waiter_pid).toBe(waiter.pid);
  expect(await warnings()).toEqual([]);
  waiter.kill('SIGKILL');
  await once(waiter, 'exit');
  job(box, session).exit(3);
  expect(await warnings()).toMatchObject([{ detail: expect.stringContaining('Session a cannot be woken now') }]);
  expect((await box.run(['board'])).stdout).toContain('idle, cannot be woken');
  expect((await box.invoke('events.list')).events).toMatchObject([{ type: 'exit', read: false }]);
  expect(session.prompt()).toContain('exited with code 3');
  expect(await warnings()).toEqual([]);
});

describe.skipIf(process.platform === 'win32')('a waiter under the launcher', () => {
  async function launched(host) {
    const box = sandbox();
    refreshLauncher(box.machine);
    const env = { ...box.env, ...IN_TERMINAL, ...PATIENT };
    const launcher = spawn(launcherPath(box.machine), ['hook', host, '--wait'], { cwd: box.project, env });
    box.onDispose(() => launcher.kill());
    launcher.stdin.write(`${JSON.stringify({ session_id: 'a', cwd: box.project, hook_event_name: 'Stop' })}\n`);
    const waiter = () => findSession(box.mio.store, 'a')?.waiter_pid;
    await expect.poll(waiter).toBeTruthy();
    return { box, launcher, waiter, exited: once(launcher, 'exit') };
  }

  test('is replaced when it is killed, and the idle session is still woken', async () => {
    const { box, launcher, waiter, exited } = await launched('claude-code');
    const said = text(launcher.stderr);
    const session = idleAgent(box, 'claude-code', 'a');
    for (const signal of ['SIGTERM', 'SIGKILL']) {
      const killed = waiter();
      process.kill(killed, signal);
      await expect.poll(waiter).not.toBe(killed);
    }
    job(box, session).exit(3);
    expect(await exited).toEqual([2, null]);
    expect(await said).toMatch(/^\[Mio\] .*exited with code 3/);
  });

  test('ends when its host ends the launcher', async () => {
    const { launcher, waiter } = await launched('claude-code');
    launcher.kill();
    await expect.poll(() => isAlive(waiter())).toBe(false);
  });

  test('of a plugin is left for the plugin to replace', async () => {
    const { waiter, exited } = await launched('pi');
    process.kill(waiter(), 'SIGKILL');
    expect(await exited).toEqual([1, null]);
  });
});
