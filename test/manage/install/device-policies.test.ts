import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { expect, onTestFinished, test, vi } from 'vitest';
import { HOSTS } from '../../../core/agents/hosts/registry.ts';
import { word } from '../../../core/contract/message.ts';

const PROFILES = '/Library/Managed Preferences';
const base64 = (text) => Buffer.from(text).toString('base64');
const registry = (...values) => `\r\nHKEY_X\\Key\r\n${values.map((value) => `    ${value}\r\n`).join('')}\r\n`;

/** What stands in a host's way when `reg` or `plutil` prints this for one key or profile. */
async function obstacles(host, place, printed) {
  const setup = await HOSTS[host].loadSetup();
  onTestFinished(() => {
    vi.restoreAllMocks();
    syncBuiltinESMExports();
  });
  // `vi.mock` would miss the modules that an earlier test file has loaded.
  vi.spyOn(fs, 'existsSync').mockImplementation((path) => path === place);
  vi.spyOn(childProcess, 'execFileSync').mockImplementation((_, words) => {
    if (words.at(-1) !== place) throw new Error('There is no such key.');
    return typeof printed === 'string' ? printed : JSON.stringify(printed);
  });
  syncBuiltinESMExports();
  const platform = place.startsWith('HK') ? 'win32' : 'darwin';
  const machine = { platform, env: { USER: 'dev' }, home: '/nowhere', mioHome: '/nowhere/mio' };
  const launch = { command: 'mio', args: [], env: {} };
  const site = { host, machine, env: {}, folder: '/nowhere/host', launch, read: () => '', hasWritten: () => false };
  return setup
    .obstacles(site)
    .filter(Boolean)
    .map((message) => word(message));
}

test.each([
  [
    'claude-code',
    'HKLM\\SOFTWARE\\Policies\\ClaudeCode',
    registry('Settings    REG_SZ    {\r\n    "disableAllHooks": true\r\n}', 'Other    REG_SZ    x'),
    'disableAllHooks',
  ],
  ['claude-code', `${PROFILES}/dev/com.anthropic.claudecode.plist`, { allowedMcpServers: [] }, 'allowedMcpServers'],
  [
    'codex',
    `${PROFILES}/com.openai.codex.plist`,
    { requirements_toml_base64: base64('allow_managed_hooks_only = true') },
    'allow_managed_hooks_only',
  ],
  [
    'copilot',
    'HKLM\\SOFTWARE\\Policies\\GitHubCopilot',
    registry('deniedMcpServers    REG_SZ    [{"serverName":"mio"}]'),
    'deniedMcpServers',
  ],
  ['copilot', `${PROFILES}/com.github.copilot.plist`, { allowManagedHooksOnly: 'true' }, 'allowManagedHooksOnly'],
  [
    'vscode',
    'HKCU\\SOFTWARE\\Policies\\Microsoft\\VSCode',
    registry('ChatAgentMode    REG_DWORD    0x1', 'ChatHooks    REG_DWORD    0x0'),
    'ChatHooks',
  ],
  ['vscode', `${PROFILES}/com.microsoft.VSCode.plist`, { ChatMCP: 'none' }, 'ChatMCP'],
  ['opencode', `${PROFILES}/ai.opencode.managed.plist`, { mcp: { mio: { enabled: false } } }, 'mcp.mio.enabled'],
])('%s is switched off by %s', async (host, place, printed, setting) => {
  expect(await obstacles(host, place, printed)).toEqual([
    expect.stringContaining(`${place} switches Mio off with ${setting},`),
  ]);
});

test.each([
  ['claude-code', 'HKLM\\SOFTWARE\\Policies\\ClaudeCode', registry('Settings    REG_SZ    {broken')],
  ['codex', `${PROFILES}/com.openai.codex.plist`, { config_toml_base64: base64('= broken') }],
])('a broken policy of %s switches nothing off', async (host, place, printed) => {
  expect(await obstacles(host, place, printed)).toEqual([]);
});
