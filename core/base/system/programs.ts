import { dirname, posix, resolve, win32 } from 'node:path';
import which from 'which';
import type { Env } from './machine.ts';
import { variable } from './windows.ts';

/** The folders on the PATH. Relative ones count only from a `cwd`, and Windows then looks there first. */
export function searchFolders(platform: NodeJS.Platform, env: Env, cwd?: string): string[] {
  const isWindows = platform === 'win32';
  const paths = isWindows ? win32 : posix;
  const listed = isWindows ? `.;${variable(env, 'PATH') ?? ''}`.replaceAll('"', '') : env.PATH;
  const folders = (listed ?? '/usr/local/bin:/usr/bin:/bin').split(paths.delimiter);
  return cwd ? folders.map((folder) => paths.resolve(cwd, folder)) : folders.filter(paths.isAbsolute);
}

/**
 * The file that a program's name or path stands for. Give a `cwd` only for the user's own command: for Mio's
 * helpers, it would find a program in whatever repository the caller is in.
 */
export function findProgram(name: string, env: Env, cwd?: string): string | undefined {
  const options = { nothrow: true, pathExt: variable(env, 'PATHEXT') } as const;
  const isPath = dirname(name) !== '.' || /^\.[\\/]/.test(name);
  // Given a bare name, which() would search this process's own folder first on Windows.
  for (const folder of isPath ? [cwd ?? ''] : searchFolders(process.platform, env, cwd)) {
    const found = which.sync(resolve(folder, name), options);
    if (found) return found;
  }
  return undefined;
}
