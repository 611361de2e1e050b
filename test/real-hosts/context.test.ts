// What a host is told unasked, and what its hooks tell Mio, in one run.
import { expect, test } from 'vitest';
import { learnFix } from '../supervision/wakes/agents.ts';
import { installed, until } from './rig/installed.ts';

test.each([
  ['kilo', ['blue vault', 'npm install left-pad']],
  ['cline', ['blue vault', 'npm install left-pad']],
  ['kimi', ['blue vault']],
])('%s is told what Mio knows, and its job belongs to its session', async (build, told) => {
  const agent = await installed(build);
  const { box, model } = agent;
  await box.invoke('memory.record', {
    kind: 'decision',
    content: 'Releases are signed with the key in the blue vault.',
  });
  function fail() {
    learnFix(box, "Error: Cannot find module 'left-pad'", 'npm install left-pad');
    return { shell: `echo "Error: Cannot find module 'left-pad'"; exit 1` };
  }
  model.script(agent.untilConnected, fail, { mio: 'monitor_start', input: { command: 'true' } });
  const { code, stderr } = await agent.prompt('Have a look around');
  expect(code, stderr).toBe(0);
  for (const words of told) expect(model.heard().split(words).length - 1, words).toBe(1);
  const [{ sessionId }] = (await box.json(['ps', '--all'])).jobs;
  await until(async () => (await box.json(['turns', '--host', build])).turns).toMatchObject([
    { sessionId, prompt: 'Have a look around' },
  ]);
  const isOver = "SELECT session_id FROM agent_sessions WHERE hooked AND state IN ('idle', 'gone')";
  await until(() => box.mio.store.all(isOver)).toEqual([{ session_id: sessionId }]);
});
