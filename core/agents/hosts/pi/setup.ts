import { join } from 'node:path';
import { say } from '../../../contract/message.ts';
import {
  jsonFile,
  openConfig,
  ownFilePart,
  SERVER,
  serverParts,
  strictJsonObstacle,
  toLaunch,
  USAGE_RULES,
} from '../../adapter/parts.ts';
import type { Setup, Site } from '../../adapter/setup.ts';
import { pluginSource } from './plugin.ts';

const serversFile = ({ folder }: Site) => jsonFile(join(folder, 'mcp.json'));

export const setup: Setup = {
  parts: (site) => [
    // Otherwise the model has to write a script to reach the tools.
    ...serverParts(site, serversFile(site), 'mcpServers', { exposure: 'direct' }),
    // The rules travel in the extension, since a new AGENTS.md would hide the CLAUDE.md beside it.
    ownFilePart(
      'plugin',
      join(site.folder, 'extensions', 'mio.js'),
      pluginSource({ command: [site.launch.command, ...site.launch.args], env: site.launch.env, rules: USAGE_RULES }),
    ),
  ],
  server: (site) => toLaunch(openConfig(site, serversFile(site)).get(['mcpServers', SERVER])),
  restart: say('Restart pi, or type /reload in it.'),
  obstacles: (site) => [strictJsonObstacle(site, serversFile(site))],
};
