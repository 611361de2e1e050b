import { join } from 'node:path';
import type { Message } from '../../../contract/message.ts';
import { say } from '../../../contract/message.ts';
import { hookCommand, hooksPart, versionPart } from '../../adapter/hook-parts.ts';
import { BRACED_HOME, jsonFile, openConfig, rulesPart, SERVER, serverIn, serverParts } from '../../adapter/parts.ts';
import type { Setup, Site } from '../../adapter/setup.ts';
import {
  offByDevice,
  offByPolicy,
  offBySetting,
  offInProject,
  serverSwitches,
  systemFolder,
  whenListed,
  whenSet,
} from '../../adapter/switches.ts';
import { hook } from './hook.ts';

const serversFile = ({ folder }: Site) => jsonFile(join(folder, 'mcp-config.json'));
const hooksFile = ({ folder }: Site) => jsonFile(join(folder, 'hooks', 'mio.json'));

const SWITCHES = [
  whenSet('hooks', ['disableAllHooks'], true),
  whenListed('tools', ['disabledMcpServers'], (name) => name === SERVER),
];

const PROJECT_SETTINGS = ['.github/copilot/settings.json', '.github/copilot/settings.local.json'];

function policyObstacles(site: Site): Message[] {
  const folder = systemFolder(site, {
    darwin: '/Library/Application Support/GitHubCopilot',
    win32: 'C:\\Program Files\\GitHubCopilot',
    linux: '/etc/github-copilot',
  });
  const switches = [whenSet('hooks', ['allowManagedHooksOnly'], true), ...serverSwitches(site)];
  return [
    ...offByPolicy(site, [jsonFile(join(folder, 'managed-settings.json'))], switches),
    ...offByDevice(site, { domain: 'com.github.copilot', key: 'GitHubCopilot' }, switches),
  ];
}

export const setup: Setup = {
  parts: (site) => [
    ...serverParts(site, serversFile(site), 'mcpServers', {
      type: 'local',
      // The user may have narrowed it.
      tools: openConfig(site, serversFile(site)).get(['mcpServers', SERVER, 'tools']) ?? ['*'],
    }),
    versionPart(hooksFile(site)),
    // It denies a tool whose PreToolUse hook fails, so these commands must end with 0 whatever happens.
    hooksPart(site, hooksFile(site), hook.events, {
      grouped: false,
      handler: (event) => ({
        type: 'command',
        command: hookCommand(site, event, 'powershell'),
        timeoutSec: event.timeoutSeconds,
      }),
    }),
    // Without an `applyTo`, so that VS Code, which also looks here, does not add it to its prompts.
    rulesPart(join(site.folder, 'instructions', 'mio.instructions.md')),
  ],
  server: (site) => serverIn(site, serversFile(site), 'mcpServers'),
  homeVariables: ['$HOME', BRACED_HOME],
  restart: say('Restart Copilot CLI. It asks before it uses a Mio tool.'),
  obstacles(site) {
    // Earlier versions kept the user's settings in config.json.
    const settings = ['settings.json', 'config.json'].map((name) => jsonFile(join(site.folder, name)));
    return [...offBySetting(site, [...settings, hooksFile(site)], SWITCHES), ...policyObstacles(site)];
  },
  cautions: (site, project) => offInProject(site, project, PROJECT_SETTINGS, SWITCHES),
};
