// An install must leave a host working as before, and the doctor must see what keeps a host from using Mio.

import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { launcherForEitherShell } from '../../../core/agents/adapter/hook-parts.ts';
import { shellLauncher } from '../../../core/agents/adapter/launcher-scripts.ts';
import { findProgram } from '../../../core/base/system/programs.ts';
import { worded } from '../../../core/contract/message.ts';
import { inspectHost } from '../../../core/manage/install/inspect.ts';
import { uninstallHost } from '../../../core/manage/install/install.ts';
import { sandbox } from '../../support/sandbox.ts';
import { install } from './host-files.ts';

const textOf = (box, path) => readFileSync(join(box.home, path), 'utf8');
const inspect = (box, host) => inspectHost(box.mio, host, box.env, box.project).then(worded);
const posix = process.platform !== 'win32';

describe('Codex', () => {
  const CONFIG = '.codex/config.toml';
  const OWN_HOOK = '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "ring"\n';

  test("Mio's hooks join those in config.toml, and leave them as they were", async () => {
    const box = sandbox();
    box.write(CONFIG, OWN_HOOK);
    await install(box, 'codex');
    expect(existsSync(join(box.home, '.codex/hooks.json'))).toBe(false);
    const later = '\n[[hooks.SessionStart]]\nhooks = [{ type = "command", command = "greet" }]\n';
    box.write(CONFIG, textOf(box, CONFIG) + later);
    const commands = parse(textOf(box, CONFIG)).hooks.Stop.map(({ hooks }) => hooks[0].command);
    expect(commands).toEqual(['ring', expect.stringContaining('hook codex')]);
    expect(await inspect(box, 'codex')).toMatchObject({ faults: [], cautions: [] });
    await uninstallHost(box.mio, box.env, { host: 'codex' });
    expect(textOf(box, CONFIG)).toBe(OWN_HOOK + later);
  });

  test('hooks that may be trusted stay where they are, with a warning', async () => {
    const box = sandbox();
    await install(box, 'codex');
    box.write(CONFIG, `${textOf(box, CONFIG)}\n${OWN_HOOK}`);
    expect(await install(box, 'codex')).toMatchObject({ changed: false, message: expect.stringContaining('both') });
  });

  test("toolchain variables are passed on, with the user's own and within their policy", async () => {
    const box = sandbox();
    box.write(CONFIG, '[shell_environment_policy]\nexclude = ["ssh_*"]\n\n[mcp_servers.mio]\nenv_vars = ["MINE"]\n');
    await install(box, 'codex');
    const names = parse(textOf(box, CONFIG)).mcp_servers.mio.env_vars;
    expect(names).toEqual(expect.arrayContaining(['MINE', 'VIRTUAL_ENV', 'JAVA_HOME']));
    expect(names).not.toContain('SSH_AUTH_SOCK');
  });
});

test("OpenCode gets no list of instructions, which would hide the user's, and loses an earlier one", async () => {
  const box = sandbox();
  const rules = join(box.home, '.config/opencode/mio-rules.md');
  box.write('.config/opencode/opencode.json', JSON.stringify({ instructions: [rules] }));
  await install(box, 'opencode');
  expect(textOf(box, '.config/opencode/opencode.json')).not.toContain('instructions');
  expect(textOf(box, '.config/opencode/plugins/mio.js')).toContain('memory_record');
});

// biome-ignore-start lint/suspicious/noTemplateCurlyInString: the hosts' own variables
test.runIf(posix).each([
  ['claude-code', '.claude/settings.json', '$HOME', true],
  ['claude-code', '.claude/settings.json', '~', true],
  ['claude-code', '.claude.json', '${HOME}', true],
  ['claude-code', '.claude.json', '$HOME', false],
  ['codex', '.codex/hooks.json', '${HOME}', true],
  ['gemini', '.gemini/settings.json', '$HOME', true],
  ['cursor', '.cursor/mcp.json', '${userHome}', true],
  ['opencode', '.config/opencode/opencode.json', '{env:HOME}', true],
  ['hermes', '.hermes/config.yaml', '$HOME', false],
])("%s's %s, rewritten with %s, is kept: %s", async (host, file, variable, isKept) => {
  const box = sandbox();
  await install(box, host);
  box.write(file, textOf(box, file).split(box.home).join(variable));
  const { faults, servers } = await inspect(box, host);
  expect(faults.length === 0).toBe(isKept);
  if (isKept) expect(existsSync(servers[0].command)).toBe(true);
  expect((await install(box, host)).changed).toBe(!isKept);
});
// biome-ignore-end lint/suspicious/noTemplateCurlyInString: the hosts' own variables

test.each([
  ['claude-code', 'managed/managed-settings.json', { allowManagedHooksOnly: true }, 'obstacles'],
  ['claude-code', 'managed/managed-settings.d/10.json', { allowedMcpServers: [] }, 'obstacles'],
  ['claude-code', 'managed/managed-mcp.json', { mcpServers: {} }, 'obstacles'],
  ['claude-code', '.claude/remote-settings.json', { deniedMcpServers: [{ serverName: 'mio' }] }, 'obstacles'],
  ['claude-code', 'managed/managed-settings.json', { allowedMcpServers: [{ serverName: 'mio' }] }, undefined],
  ['claude-code', 'shop-api/.claude/settings.local.json', { disableAllHooks: true }, 'cautions'],
  ['cline', '.cline/data/settings/cline_mcp_settings.json', { mcpServers: { mio: { disabled: true } } }, 'obstacles'],
  ['kilo', 'shop-api/.kilo/kilo.jsonc', { mcp: { mio: { enabled: false } } }, 'cautions'],
  ['kimi', '.kimi-code/config.toml', '[[permission.rules]]\ndecision = "deny"\npattern = "mcp__*"\n', 'obstacles'],
  ['kimi', '.kimi-code/config.toml', '[tools]\ndisabled = ["mcp__mio__wait"]\n', undefined],
  ['codex', '.codex/config.toml', '[features]\nhooks = false\n', 'obstacles'],
  ['gemini', 'managed/gemini.json', { admin: { mcp: { enabled: false } } }, 'obstacles'],
  ['gemini', '.gemini/mcp-server-enablement.json', { mio: { enabled: false } }, 'obstacles'],
  ['copilot', '.copilot/settings.json', { disabledMcpServers: ['mio'] }, 'obstacles'],
  ['copilot', 'shop-api/.github/copilot/settings.json', { disableAllHooks: true }, 'cautions'],
  ['qwen', '.qwen/settings.json', { mcp: { excluded: ['m*'] } }, 'obstacles'],
  ['qwen', '.qwen/settings.json', { mcp: { allowed: ['m?o'] } }, undefined],
  ['vscode', '.config/Code/User/settings.json', { 'chat.mcp.access': 'registry' }, 'obstacles'],
  ['vscode', 'shop-api/.vscode/settings.json', { 'chat.useHooks': false }, 'cautions'],
  ['opencode', '.config/opencode/config.json', { tools: { 'mio*': false } }, 'obstacles'],
])('in %s, %s with %j is among the %s', async (host, file, content, kind) => {
  const box = sandbox();
  const path = box.write(file, typeof content === 'string' ? content : JSON.stringify(content));
  await install(box, host);
  const expected = { obstacles: [], cautions: [], ...(kind && { [kind]: [expect.stringContaining(path)] }) };
  expect(await inspect(box, host)).toMatchObject(expected);
  expect((await box.invoke('hosts.repair', { host })).message).toMatch(/^Nothing was changed/);
});

test.runIf(posix)('a Claude Code that would drop its settings for an unknown event gets no hooks', async () => {
  const box = sandbox({ env: { PATH: '/usr/bin:/bin' } });
  const program = box.write('claude/versions/2.1.90', '');
  chmodSync(program, 0o755);
  symlinkSync(program, join(box.home, 'claude/claude'));
  box.env.PATH += `:${join(box.home, 'claude')}`;
  expect((await install(box, 'claude-code')).message).toContain('Claude Code 2.1.90');
  expect(textOf(box, '.claude/settings.json')).not.toContain('hooks');
});

test.runIf(posix)('the launcher finds the next version of a Node that is gone, and its global package', () => {
  const box = sandbox();
  const [old, next] = ['v24.1.0', 'v24.2.0'].map((version) => join(box.home, 'my nodes', version));
  const script = box.write(join(old, 'lib/mio.cjs'), 'console.log(process.argv[2])');
  const executable = join(old, 'bin/node');
  mkdirSync(dirname(executable));
  symlinkSync(process.execPath, executable);
  const launcher = box.write('launcher', shellLauncher(box.mioHome, [{ kind: 'node', executable, script }], ''));
  renameSync(old, next);
  expect(spawnSync('/bin/sh', [launcher, 'ran'], { env: {}, encoding: 'utf8' }).stdout).toBe('ran\n');
});

const shells = ['bash', 'pwsh'].map((name) => findProgram(name, process.env)).filter(Boolean);

test.runIf(posix).each(shells)(
  "%s runs the form of Claude Code's hooks on Windows, and keeps a wake's code",
  (shell) => {
    const box = sandbox();
    const mioHome = join(box.home, "Ann O'Lee & (co)", '$mio');
    chmodSync(box.write(join(mioHome, 'bin/mio'), '#!/bin/sh\nexit 2\n'), 0o755);
    const line = `${launcherForEitherShell({ machine: { mioHome, platform: 'win32' } })} hook ; exit $LASTEXITCODE`;
    expect(
      spawnSync(shell, ['-c', line], {
        env: { ...box.env, POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' },
      }).status,
    ).toBe(2);
  },
);
