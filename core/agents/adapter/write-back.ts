import { existsSync } from 'node:fs';
import { join } from 'node:path';

export interface Place {
  /** The worktree or folder in which the host works. */
  root: string;
  /** The user's date, such as 2026-03-14. */
  day: string;
}

/** Where a host reads a project's context from, when no hook reaches it. */
export interface WriteBackTarget {
  /** Relative to the root; undefined where nothing may be written. */
  file(place: Place): string | undefined;
  /** Set for a file that holds one day's digest, under this heading. */
  dailyHeading?: string;
  /** Over these it refuses a whole file. They are kept out of every block, since such files are shared. */
  refusedWords?: RegExp;
  /** The same, but some languages are spelled with them, so they are kept out only where the host is installed. */
  refusedCharacters?: RegExp;
}

/** For a host that loads only the first of `names` that exists: a new file would hide the user's own. */
export function firstExisting(root: string, names: string[], otherwise: string): string {
  return names.find((name) => existsSync(join(root, name))) ?? otherwise;
}
