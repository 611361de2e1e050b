import { basename, dirname, join, resolve } from 'node:path';
import { isSameFile } from '../../../base/config-files/links.ts';
import type { Table } from '../../../base/config-files/syntax.ts';
import { compareVersions } from '../../../base/system/version.ts';
import { say } from '../../../contract/message.ts';
import { namedFolder } from '../../adapter/home.ts';
import { hookCommand, hooksPart, hookWords, launcherForEitherShell } from '../../adapter/hook-parts.ts';
import { launcherPath } from '../../adapter/launcher.ts';
import { shellWord } from '../../adapter/launcher-scripts.ts';
import {
  allowListPart,
  BRACED_HOME,
  type ConfigFile,
  clearedOldRules,
  jsonFile,
  rulesPart,
  serverIn,
  serverParts,
  strictJsonObstacle,
} from '../../adapter/parts.ts';
import type { Setup, Site } from '../../adapter/setup.ts';
import type { HookEvent } from '../../hooks/protocol.ts';
import { hook } from './hook.ts';
import { switchedOffBy, switchedOffIn } from './setup-switches.ts';

/** It lies beside the usual folder, but inside one that CLAUDE_CONFIG_DIR names, even the usual one. */
function serversFile({ folder, machine, env, hasWritten }: Site): ConfigFile {
  const [inside, beside] = [join(folder, '.claude.json'), join(dirname(folder), '.claude.json')];
  const isUsual = basename(folder) === '.claude' && isSameFile(dirname(folder), machine.home);
  const isNamed = namedFolder(env.CLAUDE_CONFIG_DIR, machine.home) === resolve(folder);
  return jsonFile(isUsual && !isNamed && !hasWritten(inside) ? beside : inside);
}

const settingsFile = ({ folder }: Site) => jsonFile(join(folder, 'settings.json'));

/** Earlier versions drop a settings file that names an event which they do not know. */
const isTooOld = ({ hostVersion }: Site) => hostVersion !== undefined && compareVersions(hostVersion, '2.1.101') < 0;

function command(site: Site, event: HookEvent): Table {
  const launcher = launcherPath(site.machine);
  const words = hookWords(site, event);
  if (site.machine.platform === 'win32') {
    // Never an interpreter with `args`: a reader that drops those would feed it the payload as commands.
    // To Bash the variable is empty, which passes on the same exit code.
    const exit = event.asyncRewake ? 'exit $LASTEXITCODE' : 'exit 0';
    return { command: `${launcherForEitherShell(site)} ${words.join(' ')} ; ${exit}` };
  }
  if (!event.asyncRewake) return { command: hookCommand(site, event, 'git-bash') };
  // A waiter speaks through its exit code and stderr.
  return { command: `[ ! -x ${shellWord(launcher)} ] || exec ${[launcher, ...words].map(shellWord).join(' ')}` };
}

export const setup: Setup = {
  parts: (site) => [
    ...serverParts(site, serversFile(site), 'mcpServers', { type: 'stdio' }),
    hooksPart(site, settingsFile(site), isTooOld(site) ? [] : hook.events, {
      grouped: true,
      handler: (event) => ({
        type: 'command',
        ...command(site, event),
        timeout: event.timeoutSeconds,
        ...(event.asyncRewake && { asyncRewake: true }),
      }),
    }),
    allowListPart(site, settingsFile(site)),
    rulesPart(join(site.folder, 'rules', 'mio.md')),
    clearedOldRules(join(site.folder, 'CLAUDE.md')),
  ],
  server: (site) => serverIn(site, serversFile(site), 'mcpServers'),
  homeVariables: [BRACED_HOME],
  restart: say('Start a new Claude Code session.'),
  obstacles: (site) => [
    strictJsonObstacle(site, settingsFile(site)),
    isTooOld(site) &&
      say(
        'Claude Code {hostVersion} would ignore all of your settings if they held Mio\'s hooks. Update it, then run "mio install claude-code".',
        { hostVersion: site.hostVersion },
      ),
    ...switchedOffBy(site, settingsFile(site)),
  ],
  cautions: (site, project) => (project ? switchedOffIn(site, project, serversFile(site)) : []),
};
