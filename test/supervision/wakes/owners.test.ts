// Who owns real jobs and watches, which the runtime also holds in memory.
import { describe, expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { agent, idleAgent } from './agents.ts';

const SLEEPER = [process.execPath, '-e', 'setTimeout(() => {}, 300_000)'];
const inbox = async (box) => (await box.invoke('wakes.inbox')).messages;

describe('after a handoff', () => {
  test("a watch's verdict goes to the new owner", async () => {
    const box = sandbox();
    const from = idleAgent(box, 'gemini', 'a');
    await box.json(['watch', 'file', box.write('deploy.log', ''), '--ok', 'done', '--session', 'a']);
    await box.invoke('handoffs.create', { to: 'claude' });
    const to = idleAgent(box, 'claude-code', 'b');
    box.write('deploy.log', 'done\n');
    await expect.poll(() => inbox(box)).toMatchObject([{ host: 'claude-code', sessionId: 'b' }]);
    expect(from.prompt()).toBe('');
    expect(to.prompt()).toContain('succeeded');
  });

  test('the new owner is not told of a job that it stopped itself', async () => {
    const box = sandbox();
    idleAgent(box, 'gemini', 'a');
    const { id } = await box.json(['run', '--background', '--session', 'a', '--', ...SLEEPER]);
    await box.invoke('handoffs.create', { to: 'claude' });
    idleAgent(box, 'claude-code', 'b');
    await box.invoke('jobs.stop', { id }, { host: 'claude-code', sessionId: 'b' });
    expect(await inbox(box)).toEqual([]);
  });

  test('a job that was to end with its session ends with the new one', async () => {
    const box = sandbox();
    const running = async () => (await box.invoke('jobs.list', { running: true })).jobs.map(({ name }) => name);
    async function startAndLeave(sessionId, handoff) {
      const { call, client } = await box.mcp({ env: { MIO_CONTEXT: JSON.stringify({ sessionId }) } });
      const job = { name: sessionId, argv: SLEEPER, background: true, lifetime: 'session' };
      await call('monitor_start', job);
      if (handoff) await box.invoke('handoffs.create', { to: handoff, session: sessionId });
      await client.close();
    }
    idleAgent(box, 'gemini', 'a');
    await startAndLeave('a', 'claude');
    // The end of a job that was not handed on shows that the runtime has looked.
    await startAndLeave('witness');
    await expect.poll(running).toEqual(['a']);
    const to = idleAgent(box, 'claude-code', 'b');
    await startAndLeave('witness');
    await expect.poll(running).toEqual(['a']);
    box.clock.offset -= 60_000;
    to.end();
    await expect.poll(running).toEqual([]);
  });
});

test('--session takes an id as the board shows it, and never guesses', async () => {
  const box = sandbox();
  const [id, twin] = ['01a2ac5f-24d2-7400-8428', '01a2ac5f-2685-7d80-a368'];
  for (const each of [id, twin]) agent(box, 'gemini', each).start();
  const run = (session) => box.json(['run', '--background', '--session', session, '--', ...SLEEPER]);
  expect(await run('01a2ac5f-24d2')).toMatchObject({ sessionId: id });
  expect(await run('01a2ac5f')).toMatchObject({ error: { code: 'ambiguous' } });
  expect(await run('yet-to-start')).toMatchObject({ sessionId: 'yet-to-start' });
  expect(await box.json(['watch', 'file', 'a.log', '--session', '01a2ac5f-2685'])).toMatchObject({ sessionId: twin });
});
