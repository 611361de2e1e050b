import { expect, test } from 'vitest';
import { installed, until } from './rig/installed.ts';
import { HOST_BUILDS, realHost } from './rig/rig.ts';

test.each(HOST_BUILDS)('the command that "mio continue" gives reopens the conversation in %s', async (build) => {
  const agent = await installed(build);
  agent.model.script({ text: 'Refunds round half to even.' });
  await agent.prompt('How do refunds round?');
  const sessions = async () => (await agent.box.json(['sessions'])).sessions;
  await until(sessions).toHaveLength(1);
  const { command } = await agent.box.json(['continue', (await sessions())[0].id, '--print']);
  await agent.interactive(command.slice(1), /half to even/);
});

test.each(HOST_BUILDS)('%s, without Mio, is started with a handoff as its first prompt', async (build) => {
  const agent = await realHost(build);
  const { box } = agent;
  const start = { session_id: 'earlier', cwd: box.project, hook_event_name: 'sessionStart' };
  await box.run(['hook', 'cursor'], { input: JSON.stringify(start) });
  const { command } = await box.json(['continue', 'earlier', '--in', agent.host, '--print']);
  agent.model.script({ text: 'Nothing is left.' });
  await agent.interactive(command.slice(1), /Nothing is left/);
  expect(agent.model.heard()).toContain('Handoff from Cursor');
});
