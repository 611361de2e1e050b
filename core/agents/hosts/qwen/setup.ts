import { join, matchesGlob } from 'node:path';
import { say } from '../../../contract/message.ts';
import { hookCommand, hooksPart } from '../../adapter/hook-parts.ts';
import {
  allowListPart,
  BRACED_HOME,
  jsonFile,
  rulesPart,
  SERVER,
  serverIn,
  serverParts,
  strictJsonObstacle,
} from '../../adapter/parts.ts';
import type { Setup, Site } from '../../adapter/setup.ts';
import { offBySetting, offBySystem, offInProject, serverLists, whenListed, whenSet } from '../../adapter/switches.ts';
import { hook } from './hook.ts';

const settingsFile = ({ folder }: Site) => jsonFile(join(folder, 'settings.json'));

const SWITCHES = [
  whenSet('hooks', ['disableAllHooks'], true),
  whenListed('tools', ['permissions', 'deny'], (rule) => rule === `mcp__${SERVER}` || rule === `mcp__${SERVER}__*`),
  ...serverLists((pattern) => typeof pattern === 'string' && matchesGlob(SERVER, pattern)),
];

export const setup: Setup = {
  parts: (site) => [
    // Otherwise the model has to search for a tool before it can call it.
    ...serverParts(site, settingsFile(site), 'mcpServers', { alwaysLoadTools: true }),
    hooksPart(site, settingsFile(site), hook.events, {
      grouped: true,
      handler: (event) => ({
        type: 'command',
        command: hookCommand(site, event, 'powershell'),
        // Left open, the shell would depend on the terminal that it was started in.
        ...(site.machine.platform === 'win32' && { shell: 'powershell' }),
        // It takes 1000 and more for milliseconds.
        timeout: event.timeoutSeconds * (event.timeoutSeconds < 1000 ? 1 : 1000),
        ...(event.async && { async: true }),
      }),
    }),
    allowListPart(site, settingsFile(site)),
    rulesPart(join(site.folder, 'rules', 'mio.md')),
  ],
  server: (site) => serverIn(site, settingsFile(site), 'mcpServers'),
  homeVariables: ['$HOME', BRACED_HOME],
  restart: say('Restart Qwen Code.'),
  obstacles(site) {
    const file = settingsFile(site);
    return [
      strictJsonObstacle(site, file, true),
      ...offBySetting(site, [file], SWITCHES),
      ...offBySystem(site, file, SWITCHES, { name: 'qwen-code', macName: 'QwenCode', prefix: 'QWEN_CODE' }),
    ];
  },
  cautions: (site, project) => offInProject(site, project, ['.qwen/settings.json'], SWITCHES),
};
