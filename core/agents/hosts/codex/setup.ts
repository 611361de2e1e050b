import { join } from 'node:path';
import { valueAt } from '../../../base/config-files/syntax.ts';
import { toml } from '../../../base/config-files/toml.ts';
import { isObject } from '../../../base/system/objects.ts';
import type { Message } from '../../../contract/message.ts';
import { say } from '../../../contract/message.ts';
import { commandHooksPart, groupedHandlers, isMioHook } from '../../adapter/hook-parts.ts';
import {
  type ConfigFile,
  cleared,
  clearedOldRules,
  jsonFile,
  openConfig,
  peekConfig,
  rulesPart,
  serverIn,
  serverParts,
  strictJsonObstacle,
} from '../../adapter/parts.ts';
import type { Part, Setup, Site } from '../../adapter/setup.ts';
import { hook } from './hook.ts';
import { switchedOffBy, switchedOffIn } from './setup-switches.ts';
import { variablesPart } from './setup-variables.ts';

const configFile = ({ folder }: Site) => ({ path: join(folder, 'config.toml'), syntax: toml });
const jsonHooksFile = ({ folder }: Site) => jsonFile(join(folder, 'hooks.json'));

const handlersIn = (site: Site, file: ConfigFile) => groupedHandlers(peekConfig(site, file));

/**
 * Codex warns at each start when both files have hooks, so Mio's join the user's. Once they stand somewhere they stay,
 * since trust is tied to the file.
 */
function hooksFile(site: Site): ConfigFile {
  const files = [jsonHooksFile(site), configFile(site)];
  const holding = (isWanted: (handler: unknown) => boolean) =>
    files.find((file) => handlersIn(site, file).some(isWanted));
  return holding(isMioHook) ?? holding(isObject) ?? jsonHooksFile(site);
}

function splitHooksCaution(site: Site): Message | false {
  const files = [jsonHooksFile(site), configFile(site)];
  return (
    files.every((file) => handlersIn(site, file).length > 0) &&
    handlersIn(site, hooksFile(site)).every(isMioHook) &&
    say(
      'Codex warns at each start, since both hooks.json and config.toml have hooks. "mio uninstall codex" and then "mio install codex" put Mio\'s beside yours, and Codex asks you to trust them again.',
    )
  );
}

/** Codex reads only the override once that has any text, so Mio must never be what fills it. */
function rulesParts(site: Site): Part[] {
  const usual = rulesPart(join(site.folder, 'AGENTS.md'));
  const override = rulesPart(join(site.folder, 'AGENTS.override.md'));
  const isOverridden = override.remove(site.read(override.file), '').trim() !== '';
  const [used, unused] = isOverridden ? [override, usual] : [usual, override];
  return [used, cleared(unused), clearedOldRules(usual.file), clearedOldRules(override.file)];
}

function isMioGroup(group: unknown): boolean {
  const handlers = valueAt(group, ['hooks']);
  return Array.isArray(handlers) && handlers.some(isMioHook);
}

// No approvals are written: Codex goes by the tools' annotations, and asks before those that run commands.
export const setup: Setup = {
  parts: (site) => [
    ...serverParts(site, configFile(site), 'mcp_servers'),
    variablesPart(configFile(site)),
    commandHooksPart(site, hooksFile(site), hook.events, { windowsShell: 'unknown' }),
    ...rulesParts(site),
  ],
  server: (site) => serverIn(site, configFile(site), 'mcp_servers'),
  restart: say('Start a new Codex session.'),
  // A trust record in config.toml may be for other command text, so only a run is proof.
  approval: (_, hookSeen) =>
    hookSeen
      ? undefined
      : say('Trust Mio\'s hooks when Codex shows "Hooks need review" at its start, then send a prompt.'),
  obstacles: (site) => [
    strictJsonObstacle(site, jsonHooksFile(site)),
    ...switchedOffBy(site, configFile(site), hooksFile(site)),
  ],
  cautions: (site, project) => [splitHooksCaution(site), ...(project ? switchedOffIn(site, project) : [])],
  parting(site) {
    const events = openConfig(site, hooksFile(site)).get(['hooks']);
    const lists = Object.values(isObject(events) ? events : {}).filter((groups) => Array.isArray(groups));
    if (!lists.some((groups) => groups.some(isMioGroup) && !isMioGroup(groups.at(-1)))) return undefined;
    return say("Codex will ask you to trust again the hooks that stood after Mio's, since they have moved up.");
  },
};
