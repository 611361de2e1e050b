import { statSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { privateFolder } from '../../base/system/home.ts';
import type { Machine } from '../../base/system/machine.ts';
import { codeOf } from '../../contract/errors.ts';

export interface RuntimeLock {
  /** False once the lock's file has been deleted or replaced, which would let a second runtime in. */
  isHeld(): boolean;
  release(): void;
}

/**
 * An exclusive SQLite lock, which the system frees when its holder dies. Undefined when another runtime has it.
 * Nothing else in this process may open the file: closing any descriptor of it drops the lock.
 */
export function takeRuntimeLock(machine: Machine): RuntimeLock | undefined {
  const path = join(privateFolder(machine, 'run'), 'runtime.lock');
  // The wait covers a runtime that is just retiring.
  const db = new Database(path, { timeout: 500 });
  try {
    db.pragma('journal_mode = MEMORY');
    db.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    db.close();
    if (codeOf(error)?.startsWith('SQLITE_BUSY')) return undefined;
    throw error;
  }
  const { ino } = statSync(path);
  return {
    isHeld: () => statSync(path, { throwIfNoEntry: false })?.ino === ino,
    release: () => db.close(),
  };
}
