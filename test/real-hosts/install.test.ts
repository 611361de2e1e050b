import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HOST_BUILDS, PATIENCE, realHost } from './rig/rig.ts';

const DECISION = 'Invoices are numbered by the ledger service';
const PROMPT = 'Record how invoices are numbered';

test.each(HOST_BUILDS)('%s: install, a tool call, the observed turn, a deleted Mio, uninstall', async (build) => {
  const agent = await realHost(build);
  const { box, model, host } = agent;
  const { files } = await agent.install();

  const record = { mio: 'memory_record', input: { content: DECISION } };
  model.script(agent.untilConnected, record, { text: 'It is recorded.' });
  const result = await agent.prompt(PROMPT);
  expect(result.code, result.stderr).toBe(0);
  expect(model.heard()).toContain('Turns are saved without it.');
  const { results } = await box.json(['search', 'ledger service']);
  expect(results).toContainEqual(expect.objectContaining({ type: 'note', content: DECISION, host }));
  await expect
    .poll(async () => (await box.invoke('turns.list')).turns, PATIENCE)
    .toMatchObject([{ host, prompt: PROMPT, answer: 'It is recorded.', outcome: 'success', toolErrors: 0 }]);

  const { ok, hosts } = await box.json(['doctor']);
  expect(ok).toBe(true);
  expect(hosts.find((status) => status.host === host)).toMatchObject({
    state: 'working',
    hookSeenAt: expect.any(String),
    warnings: [],
  });
  expect(box.git(box.project, 'status', '--porcelain', '--ignored')).toBe('');

  await box.json(['runtime', 'stop']);
  renameSync(join(box.mioHome, 'bin'), join(box.mioHome, 'gone'));
  // Copilot denies a tool whose hook fails.
  model.script({ shell: 'printf "tools %s run" 42' }, { text: 'Still here.' });
  expect(await agent.prompt('Are you there')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Still here.'),
  });
  expect(model.heard()).toContain('tools 42 run');

  expect(await box.json(['uninstall', host])).toMatchObject({ changed: true });
  for (const { path, action } of files) {
    expect(existsSync(path), path).toBe(action === 'edit');
    if (action === 'edit') expect(readFileSync(path, 'utf8').replaceAll(box.home, '')).not.toMatch(/\bmio\b|_mio_/i);
  }
});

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
