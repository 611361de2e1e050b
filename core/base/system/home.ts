import { chmodSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, MioError, reasonOf } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import type { Machine } from './machine.ts';

/** Creates `MIO_HOME`, or a folder inside it, so that only the user can enter. */
export function privateFolder(machine: Pick<Machine, 'mioHome' | 'platform'>, ...parts: string[]): string {
  const folder = join(machine.mioHome, ...parts);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // An older tool, or the user, may have created the home with wider permissions.
    const { mode } = statSync(machine.mioHome);
    if (machine.platform !== 'win32' && mode & 0o077) chmodSync(machine.mioHome, mode & 0o700);
  } catch (cause) {
    throw new MioError(
      codeOf(cause) === 'ENOSPC' ? 'disk_full' : 'store_unwritable',
      say('Mio cannot use the folder {folder} ({reason}). Make it writable, or set MIO_HOME to another.', {
        folder,
        reason: reasonOf(cause),
      }),
      { cause },
    );
  }
  return folder;
}

/** Undefined when there is no such file. */
export function readTextIfPresent(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}
