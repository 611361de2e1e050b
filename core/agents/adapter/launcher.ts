import { existsSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { z } from 'zod';
import { isSameFile } from '../../base/config-files/links.ts';
import { replaceFile } from '../../base/config-files/write-file.ts';
import { currentBuild } from '../../base/socket/launch.ts';
import { privateFolder, readTextIfPresent } from '../../base/system/home.ts';
import { type Machine, ownAppImage, programPath } from '../../base/system/machine.ts';
import { runsFromPassingPath } from '../../base/system/macos.ts';
import { isMountOf } from '../../base/system/mounts.ts';
import { compareVersions } from '../../base/system/version.ts';
import { windowsTool } from '../../base/system/windows.ts';
import {
  APPIMAGE_STARTER,
  batchLauncher,
  type Copy,
  filesOf,
  homeInLauncher,
  shellLauncher,
} from './launcher-scripts.ts';

const MAX_COPIES = 4;

/** How to start Mio without a shell: add the command's words to `args`. */
export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
}

export const launcherFolder = (machine: Machine): string => join(machine.mioHome, 'bin');

/** Behaves as the `mio` command. Hosts tie their trust to this path. */
export function launcherPath(machine: Machine): string {
  return join(launcherFolder(machine), machine.platform === 'win32' ? 'mio.cmd' : 'mio');
}

/** `MIO_HOME` as it was first spelled, for as long as that still names this home. */
export function launcherHome({ mioHome }: Machine): string {
  const first = homeInLauncher(readTextIfPresent(join(mioHome, 'bin', 'mio')) ?? '');
  return first && (isSameFile(first, mioHome) || isMountOf(mioHome, first)) ? first : mioHome;
}

function thisCopy(machine: Machine): Copy {
  const { executable, isElectron } = machine;
  const script = programPath(machine, 'mio');
  const build = currentBuild(machine);
  const appImage = ownAppImage(machine);
  if (appImage) {
    return { ...build, kind: 'appimage', executable: appImage, script: relative(dirname(executable), script) };
  }
  return { ...build, kind: isElectron ? 'electron' : 'node', executable, script };
}

function savedCopies(machine: Machine): Copy[] {
  const copy = z.object({
    version: z.string(),
    builtAt: z.number(),
    kind: z.enum(['node', 'electron', 'appimage']),
    executable: z.string(),
    script: z.string(),
  });
  try {
    return z.array(copy).parse(JSON.parse(readTextIfPresent(join(launcherFolder(machine), 'copies.json')) ?? '[]'));
  } catch {
    // Each copy enters itself again at its next start.
    return [];
  }
}

/** The copies that the launcher can run, in the order in which it tries them. */
function launchableCopies(machine: Machine): Copy[] {
  return savedCopies(machine).filter((copy) => filesOf(copy).every((file) => existsSync(file)));
}

/** Whether the launcher leads to a Mio, if need be by finding another Node for it. */
export function canLaunch(machine: Machine): boolean {
  const lostOnlyNode = ({ kind, script }: Copy) => kind === 'node' && !machine.isElectron && existsSync(script);
  return launchableCopies(machine).length > 0 || savedCopies(machine).some(lostOnlyNode);
}

/** Newest first. Of two equal builds Node goes first, as it starts four times as fast as Electron. */
function copiesWithThisOne(machine: Machine): Copy[] {
  const own = thisCopy(machine);
  // From inside a container, the copies around it only look gone.
  const saved = existsSync(launcherHome(machine)) ? launchableCopies(machine) : savedCopies(machine);
  if (runsFromPassingPath(machine)) return saved;
  const isOwn = ({ executable, script }: Copy) => executable === own.executable && script === own.script;
  const slowness = ({ kind }: Copy) => Number(kind !== 'node');
  return [...saved.map((copy) => (isOwn(copy) ? own : copy)), ...(saved.some(isOwn) ? [] : [own])]
    .sort((a, b) => compareVersions(b.version, a.version) || b.builtAt - a.builtAt || slowness(a) - slowness(b))
    .slice(0, MAX_COPIES);
}

/** Enters this copy of Mio in the launcher, and returns whether that changed anything. */
export function refreshLauncher(machine: Machine): boolean {
  const folder = privateFolder(machine, 'bin');
  const copies = copiesWithThisOne(machine);
  const mioHome = launcherHome(machine);
  const files = new Map([[join(folder, 'copies.json'), `${JSON.stringify(copies, null, 2)}\n`]]);
  if (copies.some(({ kind }) => kind === 'appimage')) files.set(join(folder, 'appimage.cjs'), APPIMAGE_STARTER);
  // Windows gets this one too, for hosts that run their hooks in Git Bash.
  files.set(join(folder, 'mio'), shellLauncher(mioHome, copies, join(mioHome, 'bin', 'appimage.cjs')));
  if (machine.platform === 'win32') files.set(launcherPath(machine), batchLauncher(machine.home, copies));
  const lostMode = (path: string) => machine.platform !== 'win32' && !(statSync(path).mode & 0o100);
  const stale = [...files].filter(([path, text]) => readTextIfPresent(path) !== text || lostMode(path));
  for (const [path, text] of stale) replaceFile(path, text, `${path}.`, 0o700);
  return stale.length > 0;
}

/** As in `nvm\v22.1.0\node.exe`: the next version will lie elsewhere. */
const VERSION_FOLDER = /\\v?\d+\.\d+[^\\]*\\/;

/** cmd.exe acts on these in a path that a host passes without quotes. */
const CMD_SYNTAX = /[&^%!(),;=]/;

/**
 * On Windows a `.cmd` needs a shell, which is slower and cannot start in a network folder. So there this names the executable,
 * unless a version manager is going to remove that.
 */
export function launchWithoutShell(machine: Machine): Launch {
  const launcher = launcherPath(machine);
  if (machine.platform !== 'win32') return { command: launcher, args: [], env: {} };
  const { executable, script, kind } = copiesWithThisOne(machine)[0] ?? thisCopy(machine);
  if (kind === 'node' && VERSION_FOLDER.test(executable) && !CMD_SYNTAX.test(launcher))
    return {
      command: windowsTool(machine.env, 'cmd'),
      args: ['/d', '/c', 'call', launcher],
      env: { MIO_THROUGH_CMD: '1' },
    };
  const env = { MIO_HOME: machine.mioHome, ...(kind === 'node' ? {} : { ELECTRON_RUN_AS_NODE: '1' }) };
  return { command: executable, args: [script], env };
}
