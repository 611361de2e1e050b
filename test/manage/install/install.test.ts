import { chmodSync, existsSync, linkSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { approvalKey } from '../../../core/agents/hosts/workbuddy/setup.ts';
import { HOST_NAMES } from '../../../core/contract/host-names.ts';
import { TOOLS } from '../../../core/doors/mcp/catalog.ts';
import { APPROVED_TOOLS } from '../../../core/manage/install/approved-tools.ts';
import { sandbox } from '../../support/sandbox.ts';
import { install, LIVED_IN, read, readJson, SECRET, settleIn, snapshot, statusOf } from './host-files.ts';

const uninstall = (box, host) => box.invoke('hosts.uninstall', { host });

describe.each(HOST_NAMES)('%s', (host) => {
  test('a dry run shows the change, installing twice changes nothing, and an uninstall restores the bytes', async () => {
    const box = sandbox();
    const [configPath] = settleIn(box, host);
    chmodSync(configPath, 0o640);
    const before = snapshot(box);

    const plan = await install(box, host, { dryRun: true });
    expect(snapshot(box)).toEqual(before);
    expect(plan.files[0].diff).toMatch(new RegExp(`^\\+.*MIO_HOST.*"${host}"`, 'm'));
    expect(JSON.stringify(plan)).not.toContain(SECRET);

    const result = await install(box, host);
    expect(result).toMatchObject({ changed: true, configPath });
    expect(result.files.map(({ path }) => path)).toEqual(plan.files.map(({ path }) => path));
    expect(readFileSync(result.backup, 'utf8')).toBe(Object.values(LIVED_IN[host])[0]);
    expect(statSync(configPath).mode & 0o777).toBe(0o640);
    expect(await statusOf(box, host)).toMatchObject({ installed: true, problems: [] });

    const installed = snapshot(box);
    expect(await install(box, host)).toMatchObject({ changed: false, backup: null });
    expect(snapshot(box)).toEqual(installed);

    const removal = await uninstall(box, host);
    expect(JSON.stringify(removal)).not.toContain(SECRET);
    expect(snapshot(box)).toEqual(before);
    expect(await uninstall(box, host)).toMatchObject({ changed: false });
    expect(await statusOf(box, host)).toMatchObject({ installed: false, state: 'available' });
  });

  test('an empty home is empty again afterwards', async () => {
    const box = sandbox();
    expect((await install(box, host)).message).toContain('was not found');
    await uninstall(box, host);
    expect(snapshot(box)).toEqual({});
  });

  test('an uninstall takes out everything of Mio even when its records are lost', async () => {
    const box = sandbox();
    settleIn(box, host);
    await install(box, host);
    box.mio.close();
    rmSync(box.mioHome, { recursive: true });
    expect(await statusOf(box, host)).toMatchObject({ installed: true, state: 'needs-repair' });
    await uninstall(box, host);
    const left = JSON.stringify(snapshot(box));
    expect(left).not.toMatch(/mio/i);
    expect(left).toContain(SECRET);
  });

  test('a config that does not parse is refused with its line, and no file is touched', async () => {
    const box = sandbox();
    const [configPath] = settleIn(box, host);
    box.write(configPath, '\n\n{"mcp": ]]');
    const before = snapshot(box);
    await expect(install(box, host)).rejects.toMatchObject({
      code: 'config_invalid',
      message: expect.stringMatching(/is not valid \w+ at line 3/),
    });
    expect(snapshot(box)).toEqual(before);
    expect(await statusOf(box, host)).toMatchObject({ state: 'available', configPath, problems: [expect.any(String)] });
  });
});

test("a table right after Mio's, with comments and CRLF, outlives an upgrade and an uninstall", async () => {
  const box = sandbox();
  const [file] = settleIn(box, 'codex');
  await install(box, 'codex');
  const foreign = '\r\n\r\n# theirs\r\n[projects."/x"] # note\r\ntrust_level = "trusted"\r\n';
  box.write(file, readFileSync(file, 'utf8').replace(/command = ".*mio"/, 'command = "/old/mio"') + foreign);
  expect((await box.invoke('hosts.rewire')).message).toBe('Updated Codex.');
  expect(readFileSync(file, 'utf8')).toContain(`${box.mioHome}/bin/mio`);
  await uninstall(box, 'codex');
  expect(readFileSync(file, 'utf8')).toBe(LIVED_IN.codex['.codex/config.toml'] + foreign);
});

test("an upgrade changes neither the order nor the text of hooks, and an uninstall keeps the user's later one", async () => {
  const box = sandbox();
  settleIn(box, 'codex');
  await install(box, 'codex');
  const { hooks } = readJson(box, '.codex/hooks.json');
  expect(hooks.Stop.map((group) => group.hooks[0].command)).toEqual([
    'say done',
    `${box.mioHome}/bin/mio hook codex 2>/dev/null || true`,
  ]);
  hooks.Stop.push({ hooks: [{ type: 'command', command: 'say later' }] });
  box.write('.codex/hooks.json', JSON.stringify({ hooks }));
  Object.assign(box.machine, { programs: join(box.home, 'moved'), executable: box.write('node', '') });
  expect(await box.invoke('hosts.rewire')).toMatchObject({ changed: false });

  expect((await uninstall(box, 'codex')).message).toContain('trust again');
  expect(readJson(box, '.codex/hooks.json')).toEqual({ hooks: { Stop: [hooks.Stop[0], hooks.Stop[2]] } });
});

test('what the host and the user add after the install stays', async () => {
  const box = sandbox();
  await install(box, 'claude-code');
  const settings = readJson(box, '.claude/settings.json');
  settings.permissions.allow.push('mcp__mio__monitor_start');
  settings.hooks.Stop[0].hooks.push({ type: 'command', command: 'say done' });
  box.write('.claude/settings.json', JSON.stringify(settings));
  const state = readJson(box, '.claude.json');
  state.mcpServers.mio.args.push('--tools', 'all');
  box.write('.claude.json', JSON.stringify({ ...state, numStartups: 1 }));

  expect(await install(box, 'claude-code')).toMatchObject({ changed: false });
  await uninstall(box, 'claude-code');
  expect(readJson(box, '.claude.json')).toEqual({ numStartups: 1 });
  expect(readJson(box, '.claude/settings.json')).toEqual({
    hooks: { Stop: [{ hooks: [{ type: 'command', command: 'say done' }] }] },
    permissions: { allow: ['mcp__mio__monitor_start'] },
  });
});

test('a linked config is edited through its link, also when the target is yet to be made', async () => {
  const box = sandbox();
  const target = box.write('dotfiles/config.toml', 'model = "x"\n');
  mkdirSync(join(box.home, '.codex'));
  symlinkSync(target, join(box.home, '.codex/config.toml'));
  symlinkSync('../dotfiles/AGENTS.md', join(box.home, '.codex/AGENTS.md'));
  const before = snapshot(box);
  await install(box, 'codex');
  expect(read(box, 'dotfiles/config.toml')).toContain('[mcp_servers.mio]');
  expect(read(box, 'dotfiles/AGENTS.md')).toContain('memory_query');
  await uninstall(box, 'codex');
  expect(snapshot(box)).toEqual({ ...before, 'dotfiles/AGENTS.md': [expect.any(String), ''] });
});

test('a config with a second hard link stays one file', async () => {
  const box = sandbox();
  linkSync(box.write('.codex/config.toml', 'model = "x"\n'), join(box.home, 'kept.toml'));
  await install(box, 'codex');
  expect(read(box, 'kept.toml')).toContain('[mcp_servers.mio]');
});

test.each([
  ['pi', 'PI_CODING_AGENT_DIR', 'mcp.json'],
  ['claude-code', 'CLAUDE_CONFIG_DIR', '.claude.json'],
  ['hermes', 'HERMES_HOME', 'config.yaml'],
])('%s: a tilde in %s is the home folder', async (host, variable, file) => {
  const box = sandbox({ env: { [variable]: '~/moved/' } });
  expect((await install(box, host, { dryRun: true })).configPath).toBe(join(box.home, 'moved', file));
});

test('a UTF-16 config is refused by name', async () => {
  const box = sandbox();
  box.write('.cursor/mcp.json', Buffer.from('\ufeff{}', 'utf16le'));
  await expect(install(box, 'cursor')).rejects.toThrow(/mcp\.json is UTF-16/);
});

test('settings that are not UTF-8 are refused by name, and a rules file that Mio adds nothing to is no obstacle', async () => {
  const box = sandbox();
  box.write('.claude/CLAUDE.md', Buffer.from('\ufeffMine', 'utf16le'));
  box.write('.claude/settings.json', Buffer.from('{"language": "Français"}', 'latin1'));
  const before = snapshot(box);
  await expect(install(box, 'claude-code')).rejects.toThrow(/settings\.json is not UTF-8/);
  expect(snapshot(box)).toEqual(before);
  box.write('.claude/settings.json', '{}');
  expect(await install(box, 'claude-code')).toMatchObject({ changed: true });
});

test('an upgrade puts back no approval that the user took out, and takes out one that is no longer given', async () => {
  const box = sandbox();
  const { store } = box.mio;
  for (const host of ['claude-code', 'gemini']) await install(box, host);
  const allowed = () => readJson(box, '.claude/settings.json').permissions.allow;
  const all = allowed();
  // As left by a version that had no "more" and approved "gone", with "wait" then deleted by hand.
  const offered = [...APPROVED_TOOLS.filter((tool) => tool !== 'more'), 'gone'];
  store.write([], () => store.run('UPDATE host_installs SET offered_tools = ?', JSON.stringify(offered)));
  const allow = offered.filter((tool) => tool !== 'wait').map((tool) => `mcp__mio__${tool}`);
  box.write(
    '.claude/settings.json',
    JSON.stringify({ ...readJson(box, '.claude/settings.json'), permissions: { allow } }),
  );
  box.write(
    '.gemini/policies/mio.toml',
    read(box, '.gemini/policies/mio.toml').replace('"wait"\ndecision = "allow"', '"wait"\ndecision = "ask_user"'),
  );

  for (const _ of ['one upgrade', 'the next']) await box.invoke('hosts.rewire');
  expect(allowed().sort()).toEqual(all.filter((rule) => rule !== 'mcp__mio__wait').sort());
  expect(read(box, '.gemini/policies/mio.toml')).not.toContain('"wait"');
  await install(box, 'claude-code');
  expect(allowed().sort()).toEqual(all.sort());
});

test("usage rules hide none of the user's own", async () => {
  const box = sandbox();
  box.write('.codex/AGENTS.override.md', '');
  for (const host of ['codex', 'opencode', 'pi']) await install(box, host);
  expect(read(box, '.codex/AGENTS.override.md')).toBe('');
  expect(Object.keys(snapshot(box)).filter((path) => path.endsWith('/AGENTS.md'))).toEqual(['.codex/AGENTS.md']);

  box.write('.codex/AGENTS.override.md', 'Mine\n');
  await install(box, 'codex');
  expect(read(box, '.codex/AGENTS.override.md')).toMatch(/^Mine\n.*memory_query/s);
  expect(existsSync(join(box.home, '.codex/AGENTS.md'))).toBe(false);
});

test('no tool that runs commands is approved, and --no-approve takes back the others', async () => {
  const box = sandbox();
  for (const host of HOST_NAMES) await install(box, host);
  const allowed = [
    readJson(box, '.claude/settings.json').permissions.allow.map((name) => name.replace('mcp__mio__', '')),
    parseToml(read(box, '.gemini/policies/mio.toml')).rule.map(({ toolName }) => toolName),
  ];
  const harmless = TOOLS.filter(({ effect }) => effect !== 'command').map(({ name }) => name);
  for (const names of allowed) {
    expect(names).toContain('more');
    expect(harmless).toEqual(expect.arrayContaining(names));
  }
  expect(read(box, '.codex/config.toml')).not.toMatch(/approv|trusted_hash/);
  expect(readJson(box, '.gemini/settings.json').mcpServers.mio.trust).toBeUndefined();
  expect(existsSync(join(box.home, '.hermes/shell-hooks-allowlist.json'))).toBe(false);

  for (const host of ['claude-code', 'gemini']) await install(box, host, { approve: false });
  await box.invoke('hosts.rewire');
  expect(readJson(box, '.claude/settings.json').permissions).toBeUndefined();
  expect(existsSync(join(box.home, '.gemini/policies'))).toBe(false);
});

describe('WorkBuddy', () => {
  test('the approval key is the hash of command, sorted arguments and sorted variable names', () => {
    const env = { MIO_HOME: '/x', ELECTRON_RUN_AS_NODE: '1' };
    expect(approvalKey({ command: '/opt/mio/mio', args: ['mcp', '--host', 'workbuddy'], env })).toBe(
      '5da3a1ab2dc39cfecc896fa8fc473f9199fe64adff42c502a052fae2b46780b4::mio',
    );
  });

  test('its approval is shown in the diff, and written in both homes', async () => {
    const box = sandbox();
    settleIn(box, 'workbuddy');
    const { files, writeBack } = await install(box, 'workbuddy');
    const key = approvalKey(readJson(box, '.workbuddy/mcp.json').mcpServers.mio);
    expect(files.filter(({ diff }) => diff.includes(key))).toHaveLength(2);
    expect(readJson(box, '.workbuddy-ai/mcp-approvals.json')).toEqual({ [key]: expect.any(Number) });
    expect(writeBack).toBe(false);
  });

  test("without it the host waits for Trust, and a repair leaves the user's own Trust alone", async () => {
    const box = sandbox();
    await install(box, 'workbuddy', { approve: false });
    expect(await statusOf(box, 'workbuddy')).toMatchObject({ state: 'needs-approval' });
    const key = approvalKey(readJson(box, '.workbuddy/mcp.json').mcpServers.mio);
    box.write('.workbuddy/mcp-approvals.json', JSON.stringify({ [key]: 1 }));
    expect(await box.invoke('hosts.repair', { host: 'workbuddy' })).toMatchObject({ changed: false, approve: false });
    expect(await statusOf(box, 'workbuddy')).toMatchObject({ state: 'configured' });
  });
});

test('write-back is off unless chosen, and the choice outlives a repair', async () => {
  const box = sandbox();
  const chosen = async () => (await box.invoke('settings.get')).writeBackHosts;
  await install(box, 'codex');
  await install(box, 'workbuddy');
  await install(box, 'gemini', { writeBack: true });
  await box.invoke('hosts.rewire');
  expect(await chosen()).toEqual(['gemini']);
  await uninstall(box, 'gemini');
  expect(await chosen()).toEqual([]);
});

test("mio-agent-runtime's entry, rules and approval are replaced, and do not come back", async () => {
  const box = sandbox();
  const block = '<!-- MIO_INTELLIGENCE_BEGIN -->\nCall mio.memory.query\n<!-- MIO_INTELLIGENCE_END -->\n';
  const old = { 'mio-intelligence': { command: 'node', env: { MIO_CONTEXT: '{}' } } };
  box.write(
    '.codex/config.toml',
    'a = 1\n\n[mcp_servers.mio-intelligence]\ncommand = "node"\n\n[mcp_servers.mio-intelligence.env]\nK = "v"\n',
  );
  box.write('.codex/AGENTS.md', `Mine\n\n${block}`);
  box.write('.config/opencode/opencode.json', JSON.stringify({ theme: 'x', mcp: old }));
  box.write('.config/opencode/AGENTS.md', block);
  box.write('.workbuddy/mcp.json', JSON.stringify({ mcpServers: old }));
  box.write('.workbuddy/mcp-approvals.json', '{"a::mio-intelligence": 1, "b::other": 2}');
  const hosts = ['codex', 'opencode', 'workbuddy'];
  for (const host of hosts) expect((await install(box, host)).message).toContain('in place of mio-agent-runtime');
  expect(JSON.stringify(snapshot(box))).not.toMatch(/[^.]mio.intelligence|servers\.mio-intelligence/i);
  // Left empty, it would still hide the user's CLAUDE.md.
  expect(existsSync(join(box.home, '.config/opencode/AGENTS.md'))).toBe(false);

  for (const host of hosts) await uninstall(box, host);
  expect([read(box, '.codex/config.toml'), read(box, '.codex/AGENTS.md')]).toEqual(['a = 1\n', 'Mine\n']);
  expect(JSON.stringify(snapshot(box))).not.toMatch(/mio/i);
});

test('an old entry that kept its records elsewhere says where', async () => {
  const box = sandbox();
  const old = { 'mio-intelligence': { command: 'node', env: { MIO_DATA_DIR: box.project } } };
  box.write('.claude.json', JSON.stringify({ mcpServers: old }));
  expect((await install(box, 'claude-code')).nextSteps).toContainEqual(
    expect.stringContaining(`in ${box.project}. Run`),
  );
});

test("OpenCode's entry is updated where 2.x has put it", async () => {
  const box = sandbox();
  box.write('.config/opencode/opencode.json', '{}');
  box.write('.config/opencode/opencode.jsonc', '{"mcp": {"servers": {"mio": {"type": "local", "command": ["old"]}}}}');
  await install(box, 'opencode');
  expect(read(box, '.config/opencode/opencode.json')).toBe('{}');
  expect(readJson(box, '.config/opencode/opencode.jsonc').mcp).toEqual({
    servers: { mio: expect.objectContaining({ command: [`${box.mioHome}/bin/mio`, 'mcp'], codemode: false }) },
  });
});

test('a folder named by a variable is still known to a caller without that variable', async () => {
  const box = sandbox();
  const folder = join(box.home, 'claude work');
  box.env.CLAUDE_CONFIG_DIR = folder;
  expect((await install(box, 'claude-code')).configPath).toBe(join(folder, '.claude.json'));
  delete box.env.CLAUDE_CONFIG_DIR;
  expect(await statusOf(box, 'claude-code')).toMatchObject({ state: 'configured', homes: [folder] });
  await uninstall(box, 'claude-code');
  expect(snapshot(box)).toEqual({});
});

test('the command line installs, reports and removes', async () => {
  const box = sandbox();
  settleIn(box, 'codex');
  const before = snapshot(box);
  const sample = readFileSync(join(import.meta.dirname, '../../fixtures/transcripts/codex/success.jsonl'));
  const transcript = box.write('.codex/sessions/2026/01/01/rollout-1.jsonl', sample);
  expect(await box.json(['init'])).toMatchObject({ created: true, found: expect.arrayContaining(['codex']) });
  expect(readJson(box, '.mio-intelligence/config.json')).toEqual({ version: 1, agents: {} });
  expect((await box.run(['install', 'codex', '--dry-run'])).stdout).toMatch(/^\+\[mcp_servers\.mio\]$.*--write-back/ms);
  expect(await box.run(['install', 'codx'])).toMatchObject({ code: 2, stderr: expect.stringContaining('Choose from') });

  const { observer, turnsRead } = await box.json(['install', 'codex']);
  expect(turnsRead).toBe(1);
  expect(observer).toMatchObject({ running: true, started: true });
  expect(await box.json(['status'])).toMatchObject({
    home: box.mioHome,
    serverScriptExists: true,
    agents: { codex: { state: 'needs-approval' } },
    codexInstalled: true,
    opencodeInstalled: false,
    observerRunning: true,
    observerPid: observer.pid,
    counts: { turns: 1 },
  });
  expect((await box.run(['agents'])).stdout).toContain('codex\tneeds approval');

  expect(await box.json(['uninstall', '--all'])).toMatchObject({ changed: true, dataPath: box.mioHome });
  rmSync(join(transcript, '../../../..'), { recursive: true });
  expect(snapshot(box)).toEqual(before);
  expect(await box.json(['status'])).toMatchObject({
    serverScriptExists: false,
    observerRunning: false,
    counts: { turns: 1 },
  });
});
