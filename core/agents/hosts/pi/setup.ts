import { join } from 'node:path';
import { say } from '../../../contract/message.ts';
import {
  jsonFile,
  ownFilePart,
  pluginOptions,
  serverIn,
  serverParts,
  strictJsonObstacle,
} from '../../adapter/parts.ts';
import type { Setup, Site } from '../../adapter/setup.ts';
import { pluginSource } from './plugin.ts';

const serversFile = ({ folder }: Site) => jsonFile(join(folder, 'mcp.json'));

export const setup: Setup = {
  parts: (site) => [
    // Otherwise the model has to write a script to reach the tools.
    ...serverParts(site, serversFile(site), 'mcpServers', { exposure: 'direct' }),
    ownFilePart('plugin', join(site.folder, 'extensions', 'mio.js'), pluginSource(pluginOptions(site))),
  ],
  server: (site) => serverIn(site, serversFile(site), 'mcpServers'),
  restart: say('Restart pi, or type /reload in it.'),
  obstacles: (site) => [strictJsonObstacle(site, serversFile(site))],
};
