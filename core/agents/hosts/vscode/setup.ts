import { isAbsolute, join, relative, sep } from 'node:path';
import type { ConfigDocument } from '../../../base/config-files/document.ts';
import { say } from '../../../contract/message.ts';
import { hookCommand, hooksPart } from '../../adapter/hook-parts.ts';
import { configPart, jsonFile, serverIn, serverParts } from '../../adapter/parts.ts';
import type { Part, Setup, Site } from '../../adapter/setup.ts';
import { offByDevice, offByPolicy, offBySetting, offInProject, type Switch, whenSet } from '../../adapter/switches.ts';
import { hook } from './hook.ts';

const LOCATIONS = 'chat.hookFilesLocations';

const serversFile = ({ folder }: Site) => jsonFile(join(folder, 'mcp.json'));
const settingsFile = ({ folder }: Site) => jsonFile(join(folder, 'settings.json'));
/** Not in ~/.copilot/hooks, its usual place, since Copilot CLI runs all that lies there. */
const hooksFile = ({ folder }: Site) => jsonFile(join(folder, 'mio-hooks.json'));

/** It takes no absolute path there, so a folder outside the home cannot be named. */
function hooksLocation(site: Site): string | undefined {
  const path = relative(site.machine.home, hooksFile(site).path);
  return path.startsWith('..') || isAbsolute(path) ? undefined : `~/${path.replaceAll(sep, '/')}`;
}

function hookParts(site: Site): Part[] {
  const location = hooksLocation(site);
  if (!location) return [];
  const path = [LOCATIONS, location];
  const add = (document: ConfigDocument) => document.set(path, document.get(path) ?? true);
  return [
    hooksPart(site, hooksFile(site), hook.events, {
      grouped: false,
      handler: (event) => ({
        type: 'command',
        command: hookCommand(site, event, 'powershell'),
        timeout: event.timeoutSeconds,
      }),
    }),
    configPart('hooks', settingsFile(site), add, (document) => document.remove(path)),
  ];
}

/** With `registry` it starts only the servers that it installed from one. */
const serverAccess = (key: string): Switch => ({
  stops: 'tools',
  path: [key],
  isOff: (access) => access === 'none' || access === 'registry',
});

const switches = (site: Site): Switch[] => [
  whenSet('hooks', ['chat.useHooks'], false),
  whenSet('hooks', [LOCATIONS, hooksLocation(site) ?? ''], false),
  whenSet('tools', ['chat.disableAIFeatures'], true),
  whenSet('tools', ['chat.agent.enabled'], false),
  whenSet('tools', ['chat.mcp.enabled'], false),
  serverAccess('chat.mcp.access'),
];

const POLICIES = [
  whenSet('hooks', ['ChatHooks'], false),
  whenSet('tools', ['ChatAgentMode'], false),
  serverAccess('ChatMCP'),
];

// No rules file: it gives the model the server's own instructions, and also reads Claude Code's rules.
export const setup: Setup = {
  parts: (site) => [...serverParts(site, serversFile(site), 'servers', { type: 'stdio' }), ...hookParts(site)],
  server: (site) => serverIn(site, serversFile(site), 'servers'),
  // biome-ignore lint/suspicious/noTemplateCurlyInString: VS Code's variables
  homeVariables: ['${userHome}', '${env:HOME}'],
  restart: say('Reload the VS Code window, and trust the server "mio" when it asks.'),
  obstacles: (site) => [
    ...offBySetting(site, [settingsFile(site)], switches(site)),
    ...offByDevice(site, { domain: 'com.microsoft.VSCode', key: 'Microsoft\\VSCode' }, POLICIES),
    ...offByPolicy(site, [jsonFile('/etc/vscode/policy.json')], POLICIES),
  ],
  cautions: (site, project) => [
    !hooksLocation(site) &&
      say('VS Code loads no hooks from outside your home folder, so in {folder} Mio has only its tools.', {
        folder: site.folder,
      }),
    ...offInProject(site, project, ['.vscode/settings.json'], switches(site)),
  ],
};
