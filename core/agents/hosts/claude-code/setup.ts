import { basename, dirname, join, resolve } from 'node:path';
import { isSameFile } from '../../../base/config-files/links.ts';
import type { Table } from '../../../base/config-files/syntax.ts';
import { namedFolder } from '../../adapter/home.ts';
import { hookCommand, hooksPart, hookWords } from '../../adapter/hook-parts.ts';
import { launcherPath } from '../../adapter/launcher.ts';
import { shellWord } from '../../adapter/launcher-scripts.ts';
import {
  type ConfigFile,
  clearedOldRules,
  jsonFile,
  listPart,
  openConfig,
  rulesPart,
  SERVER,
  serverParts,
  strictJsonObstacle,
  switchedOff,
  toLaunch,
  toolsToApprove,
} from '../../adapter/parts.ts';
import type { Part, Setup, Site } from '../../adapter/setup.ts';
import type { HookEvent } from '../../hooks/protocol.ts';
import { hook } from './hook.ts';

/** It lies beside the usual folder, but inside one that CLAUDE_CONFIG_DIR names, even the usual one. */
function serversFile({ folder, machine, env, hasWritten }: Site): ConfigFile {
  const [inside, beside] = [join(folder, '.claude.json'), join(dirname(folder), '.claude.json')];
  const isUsual = basename(folder) === '.claude' && isSameFile(dirname(folder), machine.home);
  const isNamed = namedFolder(env.CLAUDE_CONFIG_DIR, machine.home) === resolve(folder);
  return jsonFile(isUsual && !isNamed && !hasWritten(inside) ? beside : inside);
}

const settingsFile = ({ folder }: Site) => jsonFile(join(folder, 'settings.json'));

function command(site: Site, event: HookEvent): Table {
  const launcher = launcherPath(site.machine);
  const words = hookWords(site, event);
  // Git Bash, which would run a command line, may be missing, and mangles Windows paths.
  if (site.machine.platform === 'win32') return { command: 'cmd.exe', args: ['/d', '/c', 'call', launcher, ...words] };
  if (!event.asyncRewake) return { command: hookCommand(site, event, 'git-bash') };
  // A waiter speaks through its exit code and stderr.
  return { command: `[ ! -x ${shellWord(launcher)} ] || exec ${[launcher, ...words].map(shellWord).join(' ')}` };
}

/** What an earlier version approved and this one does not is taken out, by an install and by an uninstall. */
function approvalsPart(site: Site): Part {
  const [file, path] = [settingsFile(site), ['permissions', 'allow']];
  const rule = (tool: string) => `mcp__${SERVER}__${tool}`;
  const listOf = (tools: readonly string[]) => listPart('approvals', file, path, tools.map(rule));
  const current = listOf(site.safeTools);
  const withdrawn = listOf(site.offeredTools.filter((tool) => !site.safeTools.includes(tool)));
  const isApproved = (tool: string) => openConfig(site, file).list(path).includes(rule(tool));
  return {
    ...current,
    add: (text) => withdrawn.remove(listOf(toolsToApprove(site, isApproved)).add(text), ''),
    remove: (text, original) => withdrawn.remove(current.remove(text, original), original),
  };
}

export const setup: Setup = {
  parts: (site) => [
    ...serverParts(site, serversFile(site), 'mcpServers', { type: 'stdio' }),
    hooksPart(settingsFile(site), hook.events, {
      grouped: true,
      handler: (event) => ({
        type: 'command',
        ...command(site, event),
        timeout: event.timeoutSeconds,
        ...(event.asyncRewake && { asyncRewake: true }),
      }),
    }),
    approvalsPart(site),
    rulesPart(join(site.folder, 'rules', 'mio.md')),
    clearedOldRules(join(site.folder, 'CLAUDE.md')),
  ],
  server: (site) => toLaunch(openConfig(site, serversFile(site)).get(['mcpServers', SERVER])),
  restart: 'Start a new Claude Code session.',
  obstacles: (site) => [
    strictJsonObstacle(site, settingsFile(site)),
    switchedOff(site, settingsFile(site), ['disableAllHooks'], true),
  ],
};
