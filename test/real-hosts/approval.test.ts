import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { realHost } from './rig/rig.ts';

test.each(['claude-code', 'codex', 'gemini'])(
  '%s: a tool that runs commands is left for the user to approve',
  async (build) => {
    const agent = await realHost(build);
    await agent.install();
    const marker = join(agent.box.home, 'ran');
    agent.model.script(agent.untilConnected, { mio: 'monitor_start', input: { argv: ['touch', marker] } });
    // With full access Codex asks about nothing.
    await agent.prompt('Touch the file', { words: build === 'codex' ? ['--sandbox', 'read-only'] : [] });
    expect(agent.model.requests).toHaveLength(3);
    expect((await agent.box.json(['ps', '--all'])).jobs).toEqual([]);
    expect(existsSync(marker)).toBe(false);
  },
);

test("codex: hooks stay inert, and Mio says so, until the user's trust", async () => {
  const agent = await realHost('codex');
  const state = async () => (await agent.box.json(['status'])).agents.codex.state;
  await agent.install({ trust: false });
  await agent.prompt('Hello');
  expect(await state()).toBe('needs-approval');
  await agent.trustCodexHooks();
  expect(await agent.box.json(['install', 'codex'])).toMatchObject({ changed: false });
  await agent.prompt('Hello again');
  expect(await state()).toBe('working');
});
