import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { promisify } from 'node:util';
import { describe, expect, test, vi } from 'vitest';
import { pluginPrelude } from '../../../core/agents/hooks/plugin-source.ts';
import { hook as protocol } from '../../../core/agents/hosts/claude-code/hook.ts';
import { openMio } from '../../../core/base/store/mio.ts';
import { answerHook, readPayload } from '../../../core/doors/hook/call.ts';
import { leaseFor } from '../../../core/supervision/events/receipts.ts';
import { endTelling, holdTelling, leftTellings, newTelling } from '../../../core/supervision/events/telling.ts';
import { reviewWakes } from '../../../core/supervision/wakes/evidence.ts';
import { recordLateCalls } from '../../../core/supervision/wakes/late-calls.ts';
import { takeBackUntold } from '../../../core/supervision/wakes/untold.ts';
import { killedWriting } from '../../faults/support.ts';
import { sandbox } from '../../support/sandbox.ts';
import { agent, answerOf, IN_TERMINAL, idleAgent, job, PATIENT } from './agents.ts';

const host = 'claude-code';
const NEWS = 'exited with code 3';
const TOOL = { hook_event_name: 'PostToolUse', tool_name: 'Edit', tool_input: { file_path: 'a.ts' } };

/** A session whose job has ended, and which has yet to hear of it. */
function withNews() {
  const box = sandbox();
  const session = idleAgent(box, host, 'a');
  job(box, session).exit(3);
  const payloadOf = (fields) => ({ session_id: 'a', cwd: box.project, ...fields });
  const status = () => box.mio.store.get('SELECT status FROM inbox').status;
  return { box, session, payloadOf, status };
}

const killedAt = (stream, mark) => ({ ...PATIENT, ...killedWriting(stream, mark) });

describe('a wake that was heard is not told again', () => {
  function expectConfirmed(box, session) {
    box.clock.offset += 61_000;
    recordLateCalls(box.mio);
    reviewWakes(box.mio);
    expect(session.prompt()).toBe('');
    expect(box.mio.store.all('SELECT status FROM wakes')).toEqual([{ status: 'confirmed' }]);
  }

  test.each([0, 1, 2])("when its prompt hook's time runs out after %i steps", (steps) => {
    const { box, session, payloadOf } = withNews();
    const payload = payloadOf({ hook_event_name: 'UserPromptSubmit', prompt: session.wakeAfter(2) });
    let step = 0;
    const uptime = vi.spyOn(process, 'uptime').mockImplementation(() => step++);
    answerOf(box, { host, protocol, payload, deadline: steps });
    uptime.mockRestore();
    expectConfirmed(box, session);
  });

  test('when Mio was paused just after sending it', async () => {
    const { box, session } = withNews();
    const text = session.wakeAfter(2);
    await box.invoke('settings.update', { paused: true });
    session.prompt(text);
    await box.invoke('settings.update', { paused: false });
    expectConfirmed(box, session);
  });
});

describe('news that a hook took and did not print', () => {
  test('wakes the session, once, when the hook was killed', async () => {
    const { box, session, payloadOf, status } = withNews();
    const env = killedAt('stdout');
    const { stdout } = await box.run(['hook', host], { input: JSON.stringify(payloadOf(TOOL)), env });
    expect([stdout, status()]).toEqual(['', 'delivered']);
    session.stop();
    expect(session.turnAfter(2)).toContain(NEWS);
    expect(session.prompt()).toBe('');
  });

  test('comes with the next hook when the host had stopped listening', async () => {
    const { box, session, payloadOf } = withNews();
    const child = box.start(['hook', host], { env: PATIENT });
    await once(child.stdout.destroy(), 'close');
    child.stdin.end(JSON.stringify(payloadOf(TOOL)));
    expect(await once(child, 'exit')).toEqual([0, null]);
    expect([session.edit('a.ts'), session.edit('a.ts')]).toEqual([expect.stringContaining(NEWS), '']);
  });

  test('is left to a hook that is still printing, for a minute', async () => {
    const { box, session, payloadOf } = withNews();
    await answerHook(box.mio, { host, payload: payloadOf(TOOL), deadline: Infinity, telling: newTelling() });
    const heard = [session.edit('a.ts')];
    box.clock.offset += 61_000;
    heard.push(session.edit('a.ts'));
    expect(heard).toEqual(['', expect.stringContaining(NEWS)]);
  });

  test("goes to the project's next session when it was an ended one's", () => {
    const { box, session, payloadOf, status } = withNews();
    session.end();
    const payload = payloadOf({ session_id: 'b', hook_event_name: 'SessionStart' });
    answerOf(box, { host, protocol, payload }, false);
    expect(status()).toBe('delivered');
    expect(agent(box, 'codex', 'c').start()).toContain(NEWS);
  });
});

test('a hook that died before its commit does not bring back what another has told since', () => {
  const { box, session } = withNews();
  const telling = newTelling();
  holdTelling(box.machine, telling);
  expect(session.edit('a.ts')).toContain(NEWS);
  box.clock.offset += 61_000;
  expect([session.edit('a.ts'), leftTellings(box.machine)]).toEqual(['', []]);
});

describe('a wake that was claimed and not sent', () => {
  test('is sent by the next waiter, once', async () => {
    const { box, session, payloadOf } = withNews();
    const input = JSON.stringify(payloadOf({ hook_event_name: 'Stop' }));
    const wait = (env) => box.run(['hook', host, '--wait'], { input, env: { ...IN_TERMINAL, ...env } });
    const longAgo = 'UPDATE agent_sessions SET state_since = 1; UPDATE wakes SET sent_at = sent_at - 5000';
    box.mio.store.db.exec(longAgo);
    expect((await wait(killedAt('stderr', NEWS))).stderr).toBe('');
    box.mio.store.db.exec(longAgo);
    const { code, stderr } = await wait(PATIENT);
    expect([code, stderr, leftTellings(box.machine)]).toEqual([2, expect.stringContaining(NEWS), []]);
    session.prompt(stderr);
    expect(session.prompt()).toBe('');
    expect((await box.invoke('wakes.list')).wakes).toMatchObject([{ status: 'confirmed' }, { status: 'lost' }]);
  });

  test("is still its owner's when another session starts", () => {
    const { box, session } = withNews();
    session.wakeAfter(2, false);
    expect(agent(box, 'codex', 'b').start()).not.toContain(NEWS);
    expect(session.wakeAfter(6)).toContain(NEWS);
  });

  test('is not sent again if it turns out to have arrived', () => {
    const { box, session } = withNews();
    const text = session.wakeAfter(2, false);
    takeBackUntold(box.mio);
    expect(session.wakeAfter(1)).toBeUndefined();
    session.prompt(text);
    session.stop();
    expect([session.wakeAfter(10), session.prompt()]).toEqual([undefined, '']);
  });

  test("has a plugin's waiter replaced", async () => {
    const box = sandbox();
    const diesOnce = `const fs = require('node:fs');
      if (!fs.existsSync('died')) fs.writeFileSync('died', ''), process.kill(process.pid, 'SIGKILL');
      process.stdin.pipe(process.stdout);`;
    const prelude = pluginPrelude('pi', { command: [process.execPath, box.write('waiter.cjs', diesOnce)], env: {} });
    const source = `${prelude}const alive = setInterval(() => {}, 1000);
      listen(({ session_id }) => (console.log(session_id), clearInterval(alive))).add('a');`;
    const { stdout } = await box.run([], { program: box.write('plugin.mjs', source) });
    expect(stdout.trim()).toBe('a');
  });
});

test("a session's opening comes with its next hook, once, when the first was killed", async () => {
  const box = sandbox();
  await box.invoke('memory.record', { content: 'Prices are stored in cents', pinned: true });
  const input = JSON.stringify({ session_id: 'a', cwd: box.project, hook_event_name: 'SessionStart' });
  expect((await box.run(['hook', host], { input, env: killedAt('stdout') })).stdout).toBe('');
  const session = agent(box, host, 'a');
  expect([session.prompt(), session.prompt()]).toEqual([expect.stringContaining('in cents'), '']);
  expect(box.mio.store.all('SELECT trigger FROM injections')).toEqual([{ trigger: 'session-start' }]);
});

describe('a handoff that a hook took and did not print', () => {
  async function cutShort() {
    const { box, session, payloadOf } = withNews();
    const server = job(box, session, 'server');
    await box.invoke('handoffs.create', { session: 'a', to: host, note: 'Only refunds are left' });
    answerOf(box, { host, protocol, payload: payloadOf({ session_id: 'b', hook_event_name: 'SessionStart' }) }, false);
    const owner = () => box.mio.store.get('SELECT owner_session FROM jobs WHERE id = ?', server.id).owner_session;
    return { box, owner, taker: agent(box, host, 'b') };
  }

  test("comes with its taker's next hook, and goes to nobody else", async () => {
    const { box, owner, taker } = await cutShort();
    expect(agent(box, host, 'c').start()).not.toContain('refunds');
    const text = taker.prompt();
    expect(text.match(/refunds|now yours|"server"|code 3/g)).toEqual(['refunds', 'now yours', '"server"', 'code 3']);
    expect([owner(), taker.prompt()]).toEqual(['b', expect.not.stringContaining('refunds')]);
  });

  test('reaches a taker that a parallel hook has greeted meanwhile', async () => {
    const { box, payloadOf } = withNews();
    await box.invoke('handoffs.create', { session: 'a', to: host, note: 'Only refunds are left' });
    const [telling, taker] = [newTelling(), agent(box, host, 'b')];
    await answerHook(box.mio, { host, payload: payloadOf({ ...TOOL, session_id: 'b' }), deadline: Infinity, telling });
    expect(taker.edit('a.ts')).not.toContain('refunds');
    endTelling(box.machine, telling, false);
    expect(taker.edit('a.ts')).toContain('refunds');
  });

  test('goes to the next session, with the work, once its taker has ended', async () => {
    const { box, owner, taker } = await cutShort();
    taker.end();
    expect([agent(box, host, 'c').start(), owner()]).toEqual([expect.stringContaining('refunds'), 'c']);
  });
});

describe('events that were taken for an answer', () => {
  const asSession = { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 'a', MIO_HOST: host };
  const jobOf = (box) => box.mio.store.get('SELECT id FROM jobs').id;

  test('come with the next wait, once, when the sidecar was killed', async () => {
    const { box, session } = withNews();
    const doomed = await box.mcp({ env: { ...asSession, ...killedAt('stdout', 'ended') } });
    await expect(doomed.call('wait', { id: jobOf(box) })).rejects.toThrow('closed');
    await box.invoke('wakes.inbox');
    const { call } = await box.mcp({ env: asSession });
    expect((await call('wait', { id: jobOf(box) })).events).toMatchObject([{ type: 'exit' }]);
    await expect.poll(() => leftTellings(box.machine)).toEqual([]);
    expect(session.prompt()).toBe('');
  });

  test('come with the next hook when the command was killed, and not when it printed them', async () => {
    const wait = async (more) => {
      const { box, session } = withNews();
      await box.run(['wait', jobOf(box)], { env: { ...asSession, ...more } });
      return session.prompt();
    };
    const heard = await Promise.all([wait(killedAt('stdout')), wait({})]);
    expect(heard).toEqual([expect.stringContaining(NEWS), '']);
  });

  test("come with the next hook when nobody read the command's output", async () => {
    const { box, session } = withNews();
    const child = box.start(['wait', jobOf(box)], { env: asSession });
    child.stdout.destroy();
    await once(child, 'exit');
    expect(session.prompt()).toContain(NEWS);
  });

  test('are not held back by the lease of a wait that has failed', () => {
    const { box, session } = withNews();
    const telling = newTelling();
    leaseFor(box.mio, jobOf(box), { door: 'mcp', sessionId: 'a', telling }).renew();
    expect(session.prompt()).toBe('');
    endTelling(box.machine, telling, false);
    expect(session.prompt()).toContain(NEWS);
  });
});

test('a hook that stalls past its time still reads the call that is waiting', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const input = new PassThrough().end('{"event":"stop"}');
  const payload = readPayload(input, 1000);
  vi.advanceTimersByTime(1000).useRealTimers();
  expect(await payload).toEqual({ event: 'stop' });
});

test("a plugin that gives up on a hook makes the hook's printing fail", async () => {
  const box = sandbox();
  // It prints until that fails, and the plugin's process ends only after it.
  const slow = box.write('slow.cjs', "setInterval(() => process.stdout.write(' '), 10);");
  const prelude = pluginPrelude('pi', { command: [process.execPath, slow], env: {} });
  const source = `${prelude.replace(/PATIENCE_MS = .*/, 'PATIENCE_MS = 1;')}console.log([await tell({})]);`;
  const { stdout } = await promisify(execFile)(process.execPath, [box.write('plugin.mjs', source)], { env: box.env });
  expect(stdout.trim()).toBe("[ '' ]");
});

test('a busy database at the end of its lease does not fail a wait', () => {
  const box = sandbox();
  const session = idleAgent(box, host, 'a');
  const build = job(box, session);
  const { store } = box.mio;
  const lease = leaseFor(box.mio, build.id, { door: 'mcp', sessionId: 'a' });
  lease.renew();
  const other = openMio(box.machine, 'hook');
  store.db.pragma('busy_timeout = 1');
  other.store.write([], () => lease.end());
  other.close();
  expect(store.all('SELECT reader FROM waits')).toEqual([{ reader: 'session:a' }]);
});
