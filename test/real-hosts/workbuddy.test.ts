import { expect, test } from 'vitest';
import { learnFix } from '../supervision/wakes/agents.ts';
import { installed } from './rig/installed.ts';

/** As the app drives it. With a prompt on the command line, it exits before a hook can continue the turn. */
const STREAMED = ['-p', '--verbose', '--input-format', 'stream-json', '--output-format', 'stream-json'];

test('a failed command is answered with its fix, a goal continues the turn, and an error pauses it', async () => {
  const { box, model, start } = await installed('workbuddy');
  learnFix(box, "Error: Cannot find module 'left-pad'", 'npm install left-pad');
  async function startGoal() {
    await box.json(['goal', 'start', 'Get the release out']);
    return { text: 'It failed.' };
  }
  model.script({ shell: `echo "Error: Cannot find module 'left-pad'" >&2; exit 1` }, startGoal, { error: 'No credit' });
  const session = start([...STREAMED, '--permission-mode', 'bypassPermissions']);
  session.stdout.resume();
  session.stdin.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content: 'Build it' } })}\n`);
  await expect
    .poll(() => box.mio.store.all('SELECT status, reason FROM goals'), { timeout: 120_000 })
    .toEqual([{ status: 'paused', reason: expect.stringContaining('provider') }]);
  expect(model.requests[1].text).toContain('npm install left-pad');
  expect(model.requests[2].text).toContain('Get the release out');
});
