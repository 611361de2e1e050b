import { globSync } from 'node:fs';
import { join } from 'node:path';
import { valueAt } from '../../../base/config-files/syntax.ts';
import type { Message } from '../../../contract/message.ts';
import { say } from '../../../contract/message.ts';
import { type ConfigFile, jsonFile, peekConfig, SERVER } from '../../adapter/parts.ts';
import type { Site } from '../../adapter/setup.ts';
import {
  offByDevice,
  offByPolicy,
  offBySetting,
  offInProject,
  type Switch,
  serverSwitches,
  systemFolder,
  whenListed,
  whenSet,
} from '../../adapter/switches.ts';

const ALL_TOOLS = [`mcp__${SERVER}`, `mcp__${SERVER}__*`, 'mcp__*'];

const anywhere = (site: Site): Switch[] => [
  whenSet('hooks', ['disableAllHooks'], true),
  whenListed('tools', ['permissions', 'deny'], (rule) => ALL_TOOLS.includes(`${rule}`)),
  ...serverSwitches(site),
];

const pluginsOnly = (stops: Switch['stops'], surface: string): Switch => ({
  stops,
  path: ['strictPluginOnlyCustomization'],
  isOff: (value) => value === true || (Array.isArray(value) && value.includes(surface)),
});

const POLICY_ONLY = [
  whenSet('hooks', ['allowManagedHooksOnly'], true),
  pluginsOnly('hooks', 'hooks'),
  pluginsOnly('tools', 'mcp'),
];

/** A managed list of servers is the only one that counts. */
const EXCLUSIVE: Switch = { stops: 'tools', path: ['mcpServers'], isOff: (servers) => !valueAt(servers, [SERVER]) };

/** In the registry, the settings are in a value of that name. */
const DEVICE = { domain: 'com.anthropic.claudecode', key: 'ClaudeCode' };

export function switchedOffBy(site: Site, settings: ConfigFile): Message[] {
  const folder =
    site.env.CLAUDE_CODE_MANAGED_SETTINGS_PATH ??
    systemFolder(site, {
      darwin: '/Library/Application Support/ClaudeCode',
      win32: 'C:\\Program Files\\ClaudeCode',
      linux: '/etc/claude-code',
    });
  const managed = ['managed-settings.json', ...globSync('managed-settings.d/*.json', { cwd: folder })];
  // The last is the host's copy of what the organisation sets on the server.
  const policies = [...managed.map((name) => join(folder, name)), join(site.folder, 'remote-settings.json')];
  return [
    ...offBySetting(site, [settings], anywhere(site)),
    ...offByPolicy(site, policies.map(jsonFile), [...anywhere(site), ...POLICY_ONLY]),
    ...offByDevice(site, DEVICE, [...anywhere(site), ...POLICY_ONLY], (values) => values.Settings ?? values),
    ...offByPolicy(site, [jsonFile(join(folder, 'managed-mcp.json'))], [EXCLUSIVE]),
  ];
}

export function switchedOffIn(site: Site, project: string, servers: ConfigFile): (Message | false)[] {
  return [
    ...offInProject(site, project, ['.claude/settings.json', '.claude/settings.local.json'], anywhere(site)),
    peekConfig(site, servers).list(['projects', project, 'disabledMcpServers']).includes(SERVER) &&
      say("{path} switches Mio's tools off in {project} with disabledMcpServers. Enable it again under /mcp.", {
        path: servers.path,
        project,
      }),
  ];
}
