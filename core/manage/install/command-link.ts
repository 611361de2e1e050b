import { lstatSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { launcherPath, refreshLauncher } from '../../agents/adapter/launcher.ts';
import { isSameFile } from '../../base/config-files/links.ts';
import { readTextIfPresent } from '../../base/system/home.ts';
import type { Env, Machine } from '../../base/system/machine.ts';
import { findProgram } from '../../base/system/programs.ts';
import { MioError } from '../../contract/errors.ts';
import { say, sentences, type Unworded } from '../../contract/message.ts';
import type { CommandOnPath } from '../../contract/package.ts';

/** A folder of the user's own that is usually on the PATH already, so that no profile or registry key is edited. */
export function commandLinkPath({ platform, home, env }: Machine): string {
  if (platform !== 'win32') return join(home, '.local', 'bin', 'mio');
  return join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'Microsoft', 'WindowsApps', 'mio.cmd');
}

/** The variable stands in for a user name that the console's code page may not be able to spell. */
function forwardingScript(machine: Machine): string {
  const launcher = launcherPath(machine);
  const target = launcher.startsWith(machine.home) ? `%USERPROFILE%${launcher.slice(machine.home.length)}` : launcher;
  return `@"${target}" %*\r\n`;
}

export function ownsCommandLink(machine: Machine): boolean {
  const link = commandLinkPath(machine);
  if (machine.platform === 'win32') return readTextIfPresent(link) === forwardingScript(machine);
  return !!lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() && isSameFile(link, launcherPath(machine));
}

export function commandStatus(machine: Machine, env: Env): Unworded<CommandOnPath> {
  const found = findProgram('mio', env);
  if (found) return { onPath: true, message: say('"mio" runs {found}.', { found }) };
  const advice =
    ownsCommandLink(machine) && say('Add {folder} to your PATH.', { folder: dirname(commandLinkPath(machine)) });
  return { onPath: false, message: sentences(say('"mio" is not on the PATH.'), advice) };
}

export function addCommandLink(machine: Machine): void {
  const link = commandLinkPath(machine);
  refreshLauncher(machine);
  if (ownsCommandLink(machine)) return;
  if (lstatSync(link, { throwIfNoEntry: false })) {
    throw new MioError('conflict', say("{link} exists and is not Mio's link. Remove it, then try again.", { link }));
  }
  mkdirSync(dirname(link), { recursive: true });
  if (machine.platform === 'win32') writeFileSync(link, forwardingScript(machine));
  else symlinkSync(launcherPath(machine), link);
}
