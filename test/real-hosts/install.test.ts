// Each host from install to uninstall. A start of a host costs up to 15 s, so the steps share their sessions.
import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installed, until } from './rig/installed.ts';
import { HOST_BUILDS, realHost, SPECS } from './rig/rig.ts';

const DECISION = 'Invoices are numbered by the ledger service';
const PROMPT = 'Record how invoices are numbered';
const FAILING = { shell: 'cat settings.local.json' };
const REMEDY = 'cp settings.example.json settings.local.json';

async function recordsAndFixes({ box, model, host, prompt, untilConnected }) {
  box.write(`${box.project}/settings.example.json`, '{}');
  const record = { mio: 'memory_record', input: { content: DECISION } };
  model.script(untilConnected, record, FAILING, { shell: REMEDY }, FAILING, { text: 'It is recorded.' });
  const result = await prompt(PROMPT);
  expect(result.code, result.stderr).toBe(0);
  expect(model.heard()).toContain('Turns are saved without it.');
  const { results } = await box.json(['search', 'ledger service']);
  expect(results).toContainEqual(expect.objectContaining({ type: 'note', content: DECISION, host }));
  await until(async () => (await box.invoke('turns.list')).turns).toMatchObject([
    { host, prompt: PROMPT, answer: 'It is recorded.', outcome: 'success', toolErrors: 1 },
  ]);
  await until(async () => (await box.json(['search', '--type', 'fix'])).results).toMatchObject([
    { host, content: expect.stringContaining(REMEDY) },
  ]);
}

async function isHealthy({ box, host }) {
  const { ok, hosts } = await box.json(['doctor']);
  expect(ok).toBe(true);
  expect(hosts.find((status) => status.host === host)).toMatchObject({
    state: 'working',
    hookSeenAt: expect.any(String),
    warnings: [],
  });
  expect(box.git(box.project, 'status', '--porcelain', '--ignored')).toBe(
    '?? settings.example.json\n?? settings.local.json\n',
  );
}

async function fixReaches({ model, prompt }) {
  model.script({ shell: 'rm settings.local.json' }, FAILING);
  await prompt('Start afresh');
  expect(model.heard()).toMatch(/<mio-context>[^<]*earlier fix[^<]*cp settings\.example\.json/);
}

async function worksWithoutMio({ box, model, prompt }) {
  await box.json(['runtime', 'stop']);
  renameSync(join(box.mioHome, 'bin'), join(box.mioHome, 'gone'));
  // Copilot denies a tool whose hook fails.
  model.script({ shell: 'printf "tools %s run" 42' }, { text: 'Still here.' });
  expect(await prompt('Are you there')).toMatchObject({ code: 0, stdout: expect.stringContaining('Still here.') });
  expect(model.heard()).toContain('tools 42 run');
}

async function isContinued({ box, host, interactive }) {
  const { id } = (await box.json(['sessions'])).sessions.find((session) => session.host === host);
  const { command } = await box.json(['continue', id, '--print']);
  const terminal = await interactive(command.slice(1), /It is recorded/);
  terminal.close();
}

test.each(HOST_BUILDS)(
  '%s: install, a tool call, the observed turn, its fix in another host, continuing, a deleted Mio, uninstall',
  async (build) => {
    const agent = await realHost(build);
    const { box, host } = agent;
    const { files } = await agent.install();
    await recordsAndFixes(agent);
    await isHealthy(agent);
    await fixReaches(await installed(build === 'pi' ? 'codex' : 'pi', box));
    if (SPECS[build].interactive) await isContinued(agent);
    await worksWithoutMio(agent);

    expect(await box.json(['uninstall', host])).toMatchObject({ changed: true });
    for (const { path, action } of files) {
      expect(existsSync(path), path).toBe(action === 'edit');
      if (action === 'edit') expect(readFileSync(path, 'utf8').replaceAll(box.home, '')).not.toMatch(/\bmio\b|_mio_/i);
    }
  },
);
