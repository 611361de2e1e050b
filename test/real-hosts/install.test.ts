import { describe, expect, test } from 'vitest';
import { HOST_BUILDS, PATIENCE, realHost } from './rig/rig.ts';

describe.each(HOST_BUILDS)('%s', (build) => {
  test('its own interface reaches a Mio tool', async () => {
    const agent = await realHost(build);
    await agent.install();
    const terminal = await agent.interactive();
    agent.model.script(agent.untilConnected, { mio: 'more' }, { text: 'Those are the tools.' });
    await terminal.submit('List the other tools');
    await expect.poll(terminal.screen, PATIENCE).toContain('Those are the tools.');
    expect(agent.model.heard()).toContain('dashboard_start');
  });
});
