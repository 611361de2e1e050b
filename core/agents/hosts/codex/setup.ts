import { join } from 'node:path';
import { valueAt } from '../../../base/config-files/syntax.ts';
import { toml } from '../../../base/config-files/toml.ts';
import { isObject } from '../../../base/system/objects.ts';
import { commandHooksPart, isMioHook } from '../../adapter/hook-parts.ts';
import {
  cleared,
  clearedOldRules,
  jsonFile,
  openConfig,
  rulesPart,
  SERVER,
  serverParts,
  strictJsonObstacle,
  switchedOff,
  toLaunch,
} from '../../adapter/parts.ts';
import type { Part, Setup, Site } from '../../adapter/setup.ts';
import { hook } from './hook.ts';

const configFile = ({ folder }: Site) => ({ path: join(folder, 'config.toml'), syntax: toml });
const hooksFile = ({ folder }: Site) => jsonFile(join(folder, 'hooks.json'));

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
    commandHooksPart(site, hooksFile(site), hook.events, { windowsShell: 'unknown' }),
    ...rulesParts(site),
  ],
  server: (site) => toLaunch(openConfig(site, configFile(site)).get(['mcp_servers', SERVER])),
  restart: 'Start a new Codex session.',
  // A trust record in config.toml may be for other command text, so only a run is proof.
  approval: (_, hookSeen) =>
    hookSeen ? undefined : `Trust Mio's hooks when Codex shows "Hooks need review" at its start, then send a prompt.`,
  obstacles: (site) => [
    strictJsonObstacle(site, hooksFile(site)),
    switchedOff(site, configFile(site), ['mcp_servers', SERVER, 'enabled'], false),
  ],
  parting(site) {
    const events = openConfig(site, hooksFile(site)).get(['hooks']);
    const lists = Object.values(isObject(events) ? events : {}).filter((groups) => Array.isArray(groups));
    if (!lists.some((groups) => groups.some(isMioGroup) && !isMioGroup(groups.at(-1)))) return undefined;
    return "Codex will ask you to trust again the hooks that stood after Mio's, since they have moved up.";
  },
};
