import { closeSync, openSync, readdirSync, readSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { statOf } from '../system/stat.ts';
import { type Location, originOf } from './locate.ts';

/** What tells a folder from another one at the same path, and finds it again at another. Mio writes none of it. */
export interface Mark {
  /** Inode and time of birth, where the file system keeps one. A rename keeps them; a copy does not. */
  folder?: string;
  /** When the repository was initialised or cloned. Moves and backups keep it. */
  made?: number;
  /** The commit and second of the reflog's first line, which any copy keeps until git expires it. */
  first?: [commit: string, at: number];
  origin?: string;
}

function folderMark(path: string): string | undefined {
  const stats = statOf(path);
  return stats?.birthtimeMs ? `${stats.ino}:${stats.birthtimeMs}` : undefined;
}

function firstReflogLine(gitFolder: string): Mark['first'] {
  const head = Buffer.alloc(512);
  try {
    const file = openSync(join(gitFolder, 'logs', 'HEAD'), 'r');
    try {
      readSync(file, head);
    } finally {
      closeSync(file);
    }
  } catch {
    return undefined;
  }
  const [, commit, seconds] = /^\w+ (\w{12})\w+ .*?> (\d+) /.exec(head.toString()) ?? [];
  return commit ? [commit, Number(seconds) * 1000] : undefined;
}

/** Undefined when the folder, or the repository of a worktree, is gone. */
export function markOf(location: Location): Mark | undefined {
  const { mainRoot, gitFolder } = location;
  if (!isAbsolute(mainRoot) || !statOf(gitFolder ?? mainRoot)) return undefined;
  const folder = folderMark(mainRoot);
  if (!gitFolder) return { folder };
  // Git writes this file once, and has no use for it afterwards.
  const made = statOf(join(gitFolder, 'description'))?.mtimeMs ?? statOf(gitFolder)?.birthtimeMs;
  return {
    folder,
    made: made || undefined,
    first: firstReflogLine(gitFolder),
    origin: originOf(location) ?? undefined,
  };
}

export function isSameFolder(known: Mark | undefined, seen: Mark): boolean {
  return seen.folder !== undefined && known?.folder === seen.folder;
}

/** Whether `seen` is the repository that was `known`, or a copy of its files. A clone is neither. */
export function isSameRepository(known: Mark | undefined, { made, first }: Mark): boolean {
  if (!known?.made || !made) return false;
  // Some tools copy times to the nearest millisecond.
  if (Math.abs(known.made - made) < 1) return true;
  if (!first || `${first}` !== `${known.first}`) return false;
  // Scripts make repositories with equal first lines. A copy shows by a time that was cut to seconds, or came later.
  return made % 1000 === 0 || made > first[1] + 2000;
}

/** Whether the folder that was at `root` lies beside it under another name. */
export function wasRenamed(root: string, known: Mark): boolean {
  const parent = dirname(root);
  try {
    return readdirSync(parent).some((name) => isSameFolder(known, { folder: folderMark(join(parent, name)) }));
  } catch {
    return false;
  }
}

/** When what is at `root` took the place of `before`, as nearly as the disk tells. */
export function arrivalTime(root: string, seen: Mark, before: Mark | undefined): number | undefined {
  const stats = statOf(root);
  const born = seen.made ?? stats?.birthtimeMs;
  // What is older than its forerunner was moved here, and a move is a change of the folder.
  const time = born && born > (before?.made ?? 0) ? born : stats?.ctimeMs;
  return time && Math.floor(time);
}
