import { join } from 'node:path';
import { say } from '../../../contract/message.ts';
import { hookCommand, hooksPart, versionPart } from '../../adapter/hook-parts.ts';
import { jsonFile, serverIn, serverParts } from '../../adapter/parts.ts';
import type { Setup, Site } from '../../adapter/setup.ts';
import { hook } from './hook.ts';

const serversFile = ({ folder }: Site) => jsonFile(join(folder, 'mcp.json'));
const hooksFile = ({ folder }: Site) => jsonFile(join(folder, 'hooks.json'));

// It has no global rules file.
export const setup: Setup = {
  parts: (site) => [
    ...serverParts(site, serversFile(site), 'mcpServers'),
    versionPart(hooksFile(site)),
    hooksPart(site, hooksFile(site), hook.events, {
      grouped: false,
      handler: (event) => ({
        command: hookCommand(site, event, 'unknown'),
        timeout: event.timeoutSeconds,
        // Otherwise Cursor skips this hook after five follow-ups. A goal has a limit of its own.
        ...(event.name === 'stop' && { loop_limit: null }),
      }),
    }),
  ],
  server: (site) => serverIn(site, serversFile(site), 'mcpServers'),
  // biome-ignore lint/suspicious/noTemplateCurlyInString: Cursor's variables
  homeVariables: ['${userHome}', '${env:HOME}'],
  restart: say('Restart Cursor. Its command line asks once in each workspace whether to use Mio.'),
};
