import { join } from 'node:path';
import { say } from '../../../contract/message.ts';
import { namedFolder } from '../../adapter/home.ts';
import { hookCommand } from '../../adapter/hook-parts.ts';
import {
  jsonFile,
  ownFilePart,
  peekConfig,
  rulesPart,
  SERVER,
  serverIn,
  serverParts,
  strictJsonObstacle,
} from '../../adapter/parts.ts';
import type { Part, Setup, Site } from '../../adapter/setup.ts';
import { offBySetting, whenSet } from '../../adapter/switches.ts';
import type { HookEvent } from '../../hooks/protocol.ts';
import { hook } from './hook.ts';

const HEADING = '# Written by "mio install cline", and removed by "mio uninstall cline". Changes here are overwritten.';

function serversFile({ folder, env, machine }: Site) {
  const data = namedFolder(env.CLINE_DATA_DIR, machine.home) ?? join(folder, 'data');
  return jsonFile(
    namedFolder(env.CLINE_MCP_SETTINGS_PATH, machine.home) ?? join(data, 'settings', 'cline_mcp_settings.json'),
  );
}

/** An entry without one is given only moments to start, and on a busy machine the session goes without its tools. */
function timeoutSeconds(site: Site): number {
  const chosen = peekConfig(site, serversFile(site)).get(['mcpServers', SERVER, 'timeout']);
  return typeof chosen === 'number' ? chosen : 60;
}

/** A hook is a script named after its event, with one of several endings. Mio takes one that the user has not. */
function scriptFile(site: Site, { name }: HookEvent): string | undefined {
  const endings = site.machine.platform === 'win32' ? ['.ps1'] : ['.bash', '.sh'];
  const files = endings.map((ending) => join(site.folder, 'hooks', name + ending));
  return files.find((file) => site.read(file).includes(HEADING)) ?? files.find((file) => site.read(file) === '');
}

function scriptParts(site: Site, event: HookEvent): Part[] {
  const file = scriptFile(site, event);
  return file ? [ownFilePart('hooks', file, `${HEADING}\n${hookCommand(site, event, 'powershell')}\n`)] : [];
}

export const setup: Setup = {
  parts: (site) => [
    ...serverParts(site, serversFile(site), 'mcpServers', { timeout: timeoutSeconds(site) }),
    ...hook.events.flatMap((event) => scriptParts(site, event)),
    rulesPart(join(site.folder, 'rules', 'mio.md')),
  ],
  server: (site) => serverIn(site, serversFile(site), 'mcpServers'),
  restart: say('Start a new Cline session.'),
  obstacles: (site) => [
    strictJsonObstacle(site, serversFile(site)),
    ...offBySetting(site, [serversFile(site)], [whenSet('tools', ['mcpServers', SERVER, 'disabled'], true)]),
  ],
  cautions: (site) =>
    hook.events
      .filter((event) => !scriptFile(site, event))
      .map(({ name }) =>
        say(
          "Your {name} script in {path} has the name that Mio's needs. Move it to Documents/Cline/Hooks, and install again.",
          { name, path: join(site.folder, 'hooks') },
        ),
      ),
};
