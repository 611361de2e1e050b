import { renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { privateFolder, readTextIfPresent } from './home.ts';
import type { Machine } from './machine.ts';

/**
 * Tells `MIO_HOME` from a copy of it, by whatever path it is reached: a link, a bind mount and a rename keep a folder's
 * inode. The device is left out, since its number can change at a boot. Null while there is no such folder.
 */
export function homeIdentity({ mioHome }: Machine): string | null {
  return statSync(mioHome, { bigint: true, throwIfNoEntry: false })?.ino.toString() ?? null;
}

/** Calls `onCopy` once in the life of a copy, with the time at which it was made. For the lock's holder alone. */
export function noticeCopy(machine: Machine, onCopy: (copiedAt: number) => void): void {
  const file = join(privateFolder(machine, 'run'), 'home');
  const [before, own] = [readTextIfPresent(file), String(homeIdentity(machine))];
  if (before === own) return;
  if (before) onCopy(statSync(file).ctimeMs);
  writeFileSync(`${file}.new`, own);
  renameSync(`${file}.new`, file);
}
