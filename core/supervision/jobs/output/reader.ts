// A foreground `mio run` passes on every byte, however slowly that is taken from it. It notes in a file how far it has
// got. The log keeps all that comes after, and the job is held while that is too much, as it would be by a pipe.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readTextIfPresent } from '../../../base/system/home.ts';
import { codeOf } from '../../../contract/errors.ts';

const markFile = (folder: string) => join(folder, 'reader');

/** Of one width, so that a mark is replaced whole. */
const spelt = (line: number) => `${line}`.padStart(15, '0');

export function addReader(folder: string): void {
  writeFileSync(markFile(folder), spelt(1), { mode: 0o600 });
}

export function removeReader(folder: string): void {
  rmSync(markFile(folder), { force: true });
}

/** The reader is done with the lines before `line`. */
export function moveReader(folder: string, line: number): void {
  try {
    writeFileSync(markFile(folder), spelt(line), { flag: 'r+' });
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
  }
}

/** Infinity when the log has no reader. */
export function firstUnreadLine(folder: string): number {
  return Number(readTextIfPresent(markFile(folder)) ?? Number.POSITIVE_INFINITY);
}
