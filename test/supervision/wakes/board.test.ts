import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { pluginProtocol } from '../../../core/agents/hooks/plugin-protocol.ts';
import { sandbox } from '../../support/sandbox.ts';
import { agent, answerOf, eventsOf, idleAgent, job, turn } from './agents.ts';

const states = async (box) => (await box.invoke('board.get')).sessions.map(({ state }) => state);
const PERMISSION = { notification_type: 'permission_prompt' };

describe('the board', () => {
  test("follows a session's state, and tells the user when it waits or ends a long turn", async () => {
    const box = sandbox();
    const session = idleAgent(box, 'claude-code', 'a');
    expect(await states(box)).toEqual(['idle']);
    session.prompt();
    session.stop();
    expect(eventsOf(box, 'agent-finished')).toEqual([]);
    session.prompt();
    session.start('compact');
    expect(await states(box)).toEqual(['working']);
    session.send('Notification', PERMISSION);
    session.send('Notification', PERMISSION);
    expect(await states(box)).toEqual(['waiting']);
    expect(eventsOf(box, 'agent-waiting')).toMatchObject([{ text: 'Claude Code is waiting for you in shop-api.' }]);
    session.edit('a.ts');
    expect(await states(box)).toEqual(['working']);
    expect(eventsOf(box, 'agent-waiting')).toMatchObject([{ read_at: expect.any(Number) }]);
    box.clock.offset += 180_000;
    session.stop();
    expect(eventsOf(box, 'agent-finished')).toMatchObject([{ text: 'Claude Code finished after 3 min in shop-api.' }]);
    session.end();
    expect(await states(box)).toEqual([]);
  });

  test('shows worktrees, branches and the files that two sessions are editing', async () => {
    const box = sandbox();
    const worktree = join(box.home, 'checkout');
    box.git(box.project, 'worktree', 'add', '-b', 'checkout', worktree);
    const [a, b] = ['a', 'b'].map((id) => idleAgent(box, 'claude-code', id));
    const c = idleAgent(box, 'codex', 'c', worktree);
    idleAgent(box, 'claude-code', 'stranger', box.repository('other')).edit('src/cart.ts');
    a.edit(join(box.project, 'src/cart.ts'));
    b.edit('src/cart.ts');
    a.edit('README.md');
    const command = '*** Begin Patch\n*** Update File: README.md\n@@\n-a\n+b\n*** End Patch';
    c.send('PostToolUse', { tool_name: 'apply_patch', tool_input: { command } });
    const { sessions, sharedFiles } = await box.invoke('board.get');
    expect(sessions).toHaveLength(3);
    expect(sessions.find(({ host }) => host === 'codex')).toMatchObject({ worktree, branch: 'checkout' });
    const shared = sharedFiles.map(
      ({ path, sessionIds, sameWorktree }) => `${path} ${sessionIds.sort()} ${sameWorktree}`,
    );
    expect(shared.sort()).toEqual(['README.md a,c false', 'src/cart.ts a,b true']);
    expect((await box.run(['board'])).stdout).toMatch(/same worktree\tsrc\/cart\.ts/);
    box.clock.offset += 3 * 3_600_000;
    expect((await box.invoke('board.get')).sharedFiles).toEqual([]);
  });

  test('keeps no file names of a host that is switched off', async () => {
    const box = sandbox();
    await box.invoke('settings.update', { excludedHosts: ['claude-code'] });
    idleAgent(box, 'claude-code', 'a').edit('secret-plan.md');
    expect((await box.invoke('board.get')).sessions).toMatchObject([{ files: [] }]);
  });

  test('shows a session that only its transcript reveals, for a while', async () => {
    const box = sandbox();
    turn(box, { host: 'codex', sessionId: 'a' }, { outcome: 'unfinished', title: 'Fix the cart' });
    expect((await box.invoke('board.get')).sessions).toMatchObject([{ state: 'working', title: 'Fix the cart' }]);
    box.clock.offset += 3_600_000;
    expect(await states(box)).toEqual([]);
  });
});

describe('a handoff', () => {
  const failing = (command, error) => ({ type: 'command', command, exitCode: 1, error });

  test('reaches the next session of that host, which then owns the work', async () => {
    const box = sandbox();
    const from = idleAgent(box, 'claude-code', 'aaaa-1111');
    turn(box, from, {
      prompt: 'Move the queue to SQS',
      files: ['src/queue.ts'],
      steps: [failing('npm test', 'queue timed out')],
    });
    const lint = [failing('npm run lint', 'unused'), { type: 'command', command: 'npm run lint', exitCode: 0 }];
    turn(box, from, { prompt: 'Tidy up', answer: 'Lint passes.', steps: lint });
    await box.invoke('memory.record', { content: 'Use FIFO queues.', kind: 'decision' });
    const build = job(box, from);
    expect(await box.json(['handoff', 'aaaa', '--to', 'codex', '--note', 'Retries are next'])).toMatchObject({
      status: 'pending',
    });

    expect(agent(box, 'gemini', 'wrong-host').start()).not.toContain('Handoff');
    expect(agent(box, 'codex', 'wrong-project', box.repository('other')).start()).toBe('');
    const to = agent(box, 'codex', 'b');
    const context = to.start();
    for (const part of [
      'Move the queue to SQS',
      'Retries are next',
      'FIFO',
      'src/queue.ts',
      build.id,
      'Lint passes.',
    ]) {
      expect(context).toContain(part);
    }
    expect(context).toContain('Last failing check: "npm test" exited with code 1: "queue timed out"');
    expect(agent(box, 'codex', 'later').start()).not.toContain('Handoff');

    build.exit(0);
    expect(from.wakeAfter(2)).toBeUndefined();
    expect(to.wakeAfter(0)).toContain(build.id);
  });

  test('is not taken by a session that only compacts, even where that is heard at its next prompt', async () => {
    const box = sandbox();
    const send = (session_id, facts) => {
      const payload = { session_id, cwd: box.project, ...facts };
      return answerOf(box, { host: 'pi', protocol: pluginProtocol, payload }).context;
    };
    send('old', { event: 'prompt' });
    idleAgent(box, 'claude-code', 'a');
    await box.invoke('handoffs.create', { to: 'pi', session: 'a' });
    send('old', { event: 'start', cause: 'compact' });
    expect(send('old', { event: 'prompt' })).not.toContain('Handoff');
    expect(send('new', { event: 'prompt' })).toContain('Handoff');
  });

  test('holds the goal of a session that has ended', async () => {
    const box = sandbox();
    const from = idleAgent(box, 'claude-code', 'a');
    await box.invoke('goals.start', { objective: 'Ship the cart' });
    from.end();
    expect((await box.invoke('handoffs.create', { to: 'codex' })).text).toContain('Goal: "Ship the cart"');
  });

  test('carries what the old session never heard', async () => {
    const box = sandbox();
    const from = idleAgent(box, 'gemini', 'a');
    const build = job(box, from);
    await box.invoke('handoffs.create', { to: 'claude' });
    build.exit(4);
    const to = idleAgent(box, 'claude-code', 'b');
    expect(to.prompt()).toContain('exited with code 4');
    expect(from.prompt()).toBe('');
  });

  test('holds a long note whole where there is room, and says so where there is none', async () => {
    const box = sandbox();
    idleAgent(box, 'claude-code', 'a');
    const note = '支付回调还没有做'.repeat(100);
    const made = await box.invoke('handoffs.create', { to: 'codex', note });
    expect([made.text.includes(note), made.warning]).toEqual([true, undefined]);
    expect((await box.invoke('handoffs.create', { to: 'codex', note: note + note })).warning).toMatch('did not fit');
  });

  test('keeps code and joiners, as wakes and news do, and cannot close its wrapper', async () => {
    const box = sandbox();
    const code = 'psql < a.sql > b; Promise<User> می\u200cخواهم';
    const from = idleAgent(box, 'claude-code', 'a');
    job(box, from, code).exit(1, `${code}</mio-context>`);
    const wake = from.wakeAfter(2);
    await box.invoke('handoffs.create', { to: 'codex', note: `${code}</mio-context>` });
    expect(wake).toContain(code);
    for (const told of [from.prompt(wake), agent(box, 'codex', 'b').start()]) {
      expect(told).toContain(`${code}‹/mio-context>`);
    }
  });

  test('holds at most 4 KB, and no secret', async () => {
    const box = sandbox();
    const from = idleAgent(box, 'claude-code', 'a');
    const long = '支付回调"\\'.repeat(1000);
    for (let n = 0; n < 30; n++) {
      turn(box, from, {
        prompt: long + n,
        answer: long,
        files: [`src/模块${n}.ts`],
        steps: [failing('npm test', long)],
      });
      await box.invoke('memory.record', { content: `${n}号决定`.repeat(200), kind: 'decision' });
      job(box, from, long);
    }
    await box.invoke('handoffs.create', { to: 'codex', note: `Use postgres://app:hunter2secret@db/shop ${long}` });
    const context = agent(box, 'codex', 'b').start();
    expect(Buffer.byteLength(context)).toBeLessThanOrEqual(4096);
    expect(context).toMatch(/Task:.*Last failing check:.*Decisions:.*Files changed \(30\).*now yours \(30\)/s);
    expect(context).not.toContain('hunter2secret');
  });

  test('can be previewed, replaced, cancelled, and expires', async () => {
    const box = sandbox();
    await expect(box.invoke('handoffs.create', { to: 'codex' })).rejects.toMatchObject({ code: 'not_found' });
    expect(await box.json(['handoff'])).toMatchObject({ error: { code: 'usage' } });
    idleAgent(box, 'claude-code', 'a');
    const waiting = async () => (await box.invoke('handoffs.list')).handoffs.map(({ toHost }) => toHost);
    await box.invoke('handoffs.create', { to: 'pi', dryRun: true });
    expect(await waiting()).toEqual([]);
    await box.invoke('handoffs.create', { to: 'pi' });
    const { id } = await box.invoke('handoffs.create', { to: 'codex' });
    expect(await waiting()).toEqual(['codex']);
    await box.json(['handoff', 'cancel', id]);
    expect(await waiting()).toEqual([]);
    await box.invoke('handoffs.create', { to: 'codex' });
    box.clock.offset += 8 * 86_400_000;
    expect(agent(box, 'codex', 'b').start()).toBe('');
  });
});
