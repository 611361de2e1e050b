import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

/** Whether the file also goes by another name, which deleting this one would leave as it is. */
export function isLinked(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats !== undefined && (stats.isSymbolicLink() || stats.nlink > 1);
}

/** Links that lead in a circle. */
const MAX_HOPS = 40;

/** Where a write to `path` lands, also through a link whose target does not exist yet. */
export function targetOf(path: string, hops = 0): string {
  if (existsSync(path)) return realpathSync(path);
  if (dirname(path) === path || hops > MAX_HOPS) return path;
  const folder = targetOf(dirname(path), hops);
  try {
    return targetOf(resolve(folder, readlinkSync(path)), hops + 1);
  } catch {
    return join(folder, basename(path));
  }
}

/** The same for every path to one file or folder: through a symbolic link, a hard link or a second mount. */
export function fileKey(path: string): string {
  const stats = existsSync(path) ? statSync(path, { bigint: true }) : undefined;
  // Some network drives number no file.
  return stats?.ino ? `${stats.dev}:${stats.ino}` : targetOf(path);
}

export const isSameFile = (a: string, b: string): boolean => a === b || fileKey(a) === fileKey(b);
