import { join } from 'node:path';
import { valueAt } from '../../../base/config-files/syntax.ts';
import { yaml } from '../../../base/config-files/yaml.ts';
import { say } from '../../../contract/message.ts';
import { hookCommand, hooksPart, hookWords } from '../../adapter/hook-parts.ts';
import { launcherPath } from '../../adapter/launcher.ts';
import { shellWord } from '../../adapter/launcher-scripts.ts';
import { BRACED_HOME, jsonFile, openConfig, SERVER, serverIn, serverParts } from '../../adapter/parts.ts';
import type { Setup, Site } from '../../adapter/setup.ts';
import { offBySetting, whenSet } from '../../adapter/switches.ts';
import type { HookEvent } from '../../hooks/protocol.ts';
import { hook } from './hook.ts';

const configFile = ({ folder }: Site) => ({ path: join(folder, 'config.yaml'), syntax: yaml });

/** Hermes splits the command into words and uses no shell. A hook that cannot start is only logged. */
function command(site: Site, event: HookEvent): string {
  if (site.machine.platform === 'win32') return hookCommand(site, event, 'unknown');
  return [launcherPath(site.machine), ...hookWords(site, event)].map(shellWord).join(' ');
}

function hasConsent(site: Site): boolean {
  if (openConfig(site, configFile(site)).get(['hooks_auto_accept']) === true) return true;
  const given = openConfig(site, jsonFile(join(site.folder, 'shell-hooks-allowlist.json'))).list(['approvals']);
  return hook.events.every((event) =>
    given.some((one) => valueAt(one, ['event']) === event.name && valueAt(one, ['command']) === command(site, event)),
  );
}

// It has no global rules file but the user's persona.
export const setup: Setup = {
  parts: (site) => [
    ...serverParts(site, configFile(site), 'mcp_servers'),
    hooksPart(site, configFile(site), hook.events, {
      grouped: false,
      homeVariables: ['~', BRACED_HOME],
      handler: (event) => ({ command: command(site, event), timeout: event.timeoutSeconds }),
    }),
  ],
  server: (site) => serverIn(site, configFile(site), 'mcp_servers'),
  homeVariables: [BRACED_HOME],
  restart: say('Restart Hermes.'),
  approval: (site, hookSeen) =>
    hookSeen || hasConsent(site)
      ? undefined
      : say("Accept Mio's hooks when Hermes asks, which it does only in a terminal."),
  obstacles: (site) =>
    offBySetting(site, [configFile(site)], [whenSet('tools', ['mcp_servers', SERVER, 'enabled'], false)]),
};
