// Mio's install beside settings that the user or their organisation already has.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installed } from './rig/installed.ts';
import { realHost } from './rig/rig.ts';

const extend = (box, path, more) => box.write(path, readFileSync(join(box.home, path), 'utf8') + more);

test("codex: hooks join the user's in config.toml without a warning, and a job has the toolchain", async () => {
  const agent = await realHost('codex');
  const { box, model } = agent;
  extend(
    box,
    '.codex/config.toml',
    '\n[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "touch ~/rang"\n',
  );
  await agent.install();
  model.script(agent.untilConnected, { mio: 'monitor_start', input: { command: 'echo "in $VIRTUAL_ENV"' } });
  const { stderr } = await agent.prompt('Run it', { variables: { VIRTUAL_ENV: '/code/.venv' } });
  expect(stderr).not.toContain('from both');
  expect(model.heard()).toContain('in /code/.venv');
  expect(existsSync(join(box.home, 'rang'))).toBe(true);
  expect((await box.json(['status'])).agents.codex.state).toBe('working');
});

test("opencode-1: the user's instructions reach the model beside Mio's rules", async () => {
  const agent = await realHost('opencode-1');
  const style = agent.box.write('style.md', 'Indent with three spaces.');
  agent.box.write('.config/opencode/config.json', JSON.stringify({ instructions: [style] }));
  await agent.install();
  await agent.prompt('Hello');
  expect(agent.model.heard()).toContain('Indent with three spaces.');
  expect(agent.model.heard()).toContain('Turns are saved without it.');
});

test('claude-code: hooks and the server still run once rewritten for shared dotfiles', async () => {
  const { box, model, prompt, untilConnected } = await installed('claude-code');
  for (const file of ['.claude/settings.json', '.claude.json']) {
    // biome-ignore lint/suspicious/noTemplateCurlyInString: the host's own variable
    box.write(file, readFileSync(join(box.home, file), 'utf8').split(box.mioHome).join('${HOME}/.mio-intelligence'));
  }
  model.script(untilConnected);
  await prompt('Hello');
  const { ok, hosts } = await box.json(['doctor']);
  const seen = expect.any(String);
  expect([ok, hosts[0]]).toMatchObject([true, { state: 'working', hookSeenAt: seen, mcpSeenAt: seen }]);
});
