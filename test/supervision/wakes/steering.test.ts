import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { invoker } from '../../../core/base/operations/request.ts';
import { createDispatcher } from '../../../core/doors/dispatch/dispatcher.ts';
import { localHandlers } from '../../../core/doors/dispatch/local-handlers.ts';
import { updateSession } from '../../../core/supervision/sessions/sessions.ts';
import { goalHandlers } from '../../../core/supervision/steering/goal-handlers.ts';
import { reconcileSessions } from '../../../core/supervision/tracking/session-states.ts';
import { sandbox } from '../../support/sandbox.ts';
import { eventsOf, idleAgent, turn } from './agents.ts';

/** Runs every operation in this process, where the test's clock holds. */
function setUp(host = 'claude-code') {
  const box = sandbox();
  const dispatch = createDispatcher(box.mio, localHandlers);
  const as = (caller) => invoker(dispatch, { caller: { cwd: box.project, env: box.env, ...caller } });
  const session = idleAgent(box, host, 'session-1');
  const user = as({ door: 'cli', terminal: true });
  return { box, session, user, itself: as({ door: 'mcp', host, sessionId: session.sessionId }) };
}

const LOOP = { prompt: 'Check CI', intervalSeconds: 60 };

describe('a loop', () => {
  const loopOf = async (user) => (await user('loops.list', { includeEnded: true })).loops[0];

  test('prompts at each tick until its runs are used', async () => {
    const { session, user } = setUp();
    await user('loops.start', { ...LOOP, maxRuns: 2 });
    expect(session.turnAfter(30)).toBeUndefined();
    expect(session.turnAfter(30)).toMatch(/^\[Mio\] Loop loop_\w+, run 1 of at most 2:\nCheck CI\n/);
    expect(session.turnAfter(60)).toContain('run 2');
    expect(session.turnAfter(60)).toBeUndefined();
    expect(await loopOf(user)).toMatchObject({ status: 'finished', runs: 2, skipped: 0, nextAt: null });
  });

  test('skips a busy tick and one in plan mode, and does not queue them', async () => {
    const { session, user } = setUp();
    await user('loops.start', LOOP);
    session.prompt();
    expect(session.wakeAfter(61)).toBeUndefined();
    session.stop({ permission_mode: 'plan' });
    expect(session.wakeAfter(2)).toBeUndefined();
    expect(session.wakeAfter(57)).toBeUndefined();
    session.prompt('Do it', { permission_mode: 'default' });
    session.stop();
    expect(session.turnAfter(60)).toContain('run 1');
    expect(await loopOf(user)).toMatchObject({ runs: 1, skipped: 2 });
  });

  test('pauses on a provider error, tells the user, and resumes', async () => {
    const { box, session, user } = setUp();
    const { id } = await user('loops.start', LOOP);
    session.prompt(session.wakeAfter(60));
    session.send('StopFailure', { error: 'rate_limit' });
    expect(session.wakeAfter(60)).toBeUndefined();
    expect(await loopOf(user)).toMatchObject({ status: 'paused', reason: expect.stringContaining('quota') });
    expect(eventsOf(box, 'warning')).toMatchObject([{ source_id: id }]);
    await user('loops.resume', { id: id.slice(5, 10) });
    expect(session.turnAfter(60)).toContain('run 2');
  });

  test('pauses on an error that only the transcript shows', async () => {
    const { box, session, user } = setUp('codex');
    await user('loops.start', LOOP);
    session.prompt(session.wakeAfter(60));
    turn(box, session, { origin: 'wake', outcome: 'failure' });
    reconcileSessions(box.mio);
    expect(await loopOf(user)).toMatchObject({ status: 'paused' });
  });

  test('ends with its session', async () => {
    const { session, user } = setUp();
    const { id } = await user('loops.start', LOOP);
    session.end();
    expect(await loopOf(user)).toMatchObject({ status: 'stopped', reason: 'Its session ended.' });
    await expect(user('loops.resume', { id })).rejects.toMatchObject({ code: 'conflict' });
  });

  test("outlives a listing from an agent's shell, whose sandbox may hide the host's process", async () => {
    const { box, user } = setUp();
    await user('loops.start', LOOP);
    updateSession(box.mio.store, 'session-1', { host_pid: spawnSync(process.execPath, ['-v']).pid });
    const { loops } = await box.invoke('loops.list', {}, { host: 'claude-code' });
    expect(loops).toMatchObject([{ status: 'active' }]);
    expect(await loopOf(user)).toMatchObject({ status: 'stopped' });
  });

  test('rests while a goal is active', async () => {
    const { session, user } = setUp();
    await user('loops.start', LOOP);
    const { id } = await user('goals.start', { objective: 'Ship it' });
    expect(session.turnAfter(60)).toContain('Ship it');
    await user('goals.stop', { id });
    expect(session.turnAfter(60)).toContain('Check CI');
  });

  test.each([{ intervalSeconds: 29 }, { intervalSeconds: 86_401 }, { maxRuns: 51 }])('refuses %o', async (wrong) => {
    await expect(setUp().user('loops.start', { ...LOOP, ...wrong })).rejects.toMatchObject({ code: 'invalid_input' });
  });

  test('needs one session that can be woken', async () => {
    const { box, user } = setUp('gemini');
    await expect(user('loops.start', LOOP)).rejects.toMatchObject({ code: 'unsupported' });
    idleAgent(box, 'codex', 'thread-2');
    await expect(user('loops.start', LOOP)).rejects.toMatchObject({ code: 'ambiguous' });
    await expect(user('loops.start', { ...LOOP, session: 'x' })).rejects.toMatchObject({ code: 'not_found' });
    expect(await user('loops.start', { ...LOOP, session: 'thr' })).toMatchObject({ sessionId: 'thread-2' });
  });
});

describe('a goal', () => {
  test('nudges until its turns are used, and can be given more', async () => {
    const { box, session, user } = setUp();
    const { id } = await user('goals.start', { objective: 'Ship it', maxTurns: 2 });
    expect([1, 2, 3].map(() => session.turnAfter(2)?.match(/turn \d/)[0])).toEqual(['turn 1', 'turn 2', undefined]);
    expect((await user('goals.list', {})).goals).toMatchObject([{ status: 'exhausted' }]);
    expect(eventsOf(box, 'failed')).toMatchObject([{ source_id: id }]);
    await user('goals.resume', { id });
    expect(session.turnAfter(2)).toContain('turn 1');
  });

  test.each(['complete', 'blocked'])('stops when the agent reports it %s', async (status) => {
    const { session, user, itself } = setUp();
    await user('goals.start', { objective: 'Ship it' });
    await expect(user('goals.start', { objective: 'Another' })).rejects.toMatchObject({ code: 'conflict' });
    expect(await itself('goals.update', { status, evidence: 'Why' })).toMatchObject({
      goal: { status, reason: 'Why' },
    });
    expect(session.wakeAfter(5)).toBeUndefined();
  });

  test('with a check is complete only when that passes', async () => {
    const { box, session, user, itself } = setUp();
    await user('goals.start', { objective: 'Write the file', check: `node -e "fs.readFileSync('done.txt')"` });
    const claim = { status: 'complete', evidence: 'Trust me' };
    expect(await itself('goals.update', claim)).toMatchObject({
      goal: { status: 'active' },
      check: { passed: false, exitCode: 1, output: expect.stringContaining('done.txt') },
    });
    expect(session.turnAfter(2)).toContain('complete only when this passes');
    box.write(join(box.project, 'done.txt'), '');
    expect(await itself('goals.update', claim)).toMatchObject({
      goal: { status: 'complete' },
      check: { passed: true },
    });
    expect(readdirSync(join(box.mioHome, 'goals'))).toEqual([]);
  });

  test('leaves no check behind when its project is forgotten', async () => {
    const { box, user } = setUp();
    await box.invoke('runtime.info');
    await user('goals.start', { objective: 'Ship it', check: 'npm test' });
    box.mio.store.write('projects', () => box.mio.store.run('DELETE FROM goals'));
    await expect.poll(() => readdirSync(join(box.mioHome, 'goals'))).toEqual([]);
  });

  test('pauses when the user interrupts', async () => {
    const { session, user } = setUp();
    await user('goals.start', { objective: 'Ship it' });
    session.prompt(session.wakeAfter(2));
    session.send('Interrupt');
    expect(session.wakeAfter(5)).toBeUndefined();
    expect((await user('goals.list', {})).goals).toMatchObject([{ status: 'paused' }]);
  });

  test('continues a turn in a host that cannot be woken', async () => {
    const { session, user } = setUp('gemini');
    await user('goals.start', { objective: 'Ship it', maxTurns: 1 });
    session.prompt();
    expect(session.stop()).toEqual({ decision: 'deny', reason: expect.stringMatching(/^\[Mio\] .*Ship it/s) });
    expect(session.stop()).toBeUndefined();
    expect((await user('wakes.list', {})).wakes).toMatchObject([{ reason: 'goal', status: 'confirmed' }]);
  });
});

describe('an agent', () => {
  test('steers only its own session', async () => {
    const { box, itself } = setUp();
    idleAgent(box, 'codex', 'other');
    await expect(itself('loops.start', { ...LOOP, session: 'other' })).rejects.toMatchObject({ code: 'denied' });
    expect(await itself('loops.start', LOOP)).toMatchObject({ sessionId: 'session-1' });
  });

  test('falls under the commands setting, also for a check that it set earlier', async () => {
    const { box, user, itself } = setUp();
    await itself('goals.start', { objective: 'Ship it', check: 'echo > ran' });
    await user('settings.update', { commands: 'off' });
    await expect(itself('loops.start', LOOP)).rejects.toMatchObject({ code: 'denied' });
    await expect(itself('goals.update', { status: 'complete', evidence: 'x' })).rejects.toMatchObject({
      code: 'denied',
    });
    expect(existsSync(join(box.project, 'ran'))).toBe(false);
    expect(await user('loops.start', LOOP)).toMatchObject({ status: 'active' });
  });

  test('asks for the goal along with its check, and gets none for a session that ended meanwhile', async () => {
    const { box, session, user } = setUp();
    await user('settings.update', { commands: 'ask' });
    const invoke = vi.fn(() => {
      session.end();
      return { decision: 'approved' };
    });
    const call = { mio: box.mio, caller: { door: 'mcp', cwd: box.project, ...session }, invoke };
    const starting = goalHandlers['goals.start']({ objective: 'Ship it', check: 'true', maxTurns: 200 }, call);
    await expect(starting).rejects.toThrow('has ended');
    expect(invoke.mock.calls[0][1].command).toBe('true\n# Pursue for up to 200 turns: Ship it');
  });

  test('cannot set a check through "more"', async () => {
    const { box } = setUp();
    const { call } = await box.mcp({ env: { MIO_HOST: 'claude-code', CLAUDE_CODE_SESSION_ID: 'session-1' } });
    const more = (tool, input) => call('more', { tool, arguments: input });
    const goal = { objective: 'Ship it', check: 'true' };
    expect(await more('goal_start_checked', goal)).toMatchObject({ error: { code: 'denied' } });
    expect(await more('goal_start', goal)).toMatchObject({ error: { code: 'invalid_input' } });
    expect(await more('goal_start', { objective: 'Ship it' })).toMatchObject({ status: 'active' });
    expect(await more('goal_update', { status: 'complete', evidence: 'Done' })).toMatchObject({
      goal: { status: 'complete' },
    });
  });
});
