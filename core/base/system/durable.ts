import { closeSync, fsyncSync, openSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';

function sync(path: string, flags: string): void {
  const file = openSync(path, flags);
  try {
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

/** Never for a file that SQLite has locked in this process. Windows syncs only what is open for writing. */
export const syncFile = (path: string): void => sync(path, 'r+');

/** Makes the creation, renaming or removal of `path` last through a power cut. */
export function syncName(path: string): void {
  try {
    sync(dirname(path), 'r');
  } catch {
    // Windows and some network file systems cannot sync a folder.
  }
}

/** Gives a finished file its name, so that after a power cut `to` is whole or as it was. */
export function renameDurably(from: string, to: string): void {
  syncFile(from);
  renameSync(from, to);
  syncName(to);
}
