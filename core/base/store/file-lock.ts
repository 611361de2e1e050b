import Database from 'better-sqlite3';
import { codeOf } from '../../contract/errors.ts';

/**
 * An exclusive SQLite lock, which the system frees when its holder dies. Answers how to release it, or undefined when
 * another has it. Only SQLite may open the file in this process: closing any other descriptor of it drops the lock.
 */
export function takeFileLock(path: string, waitMs: number): (() => void) | undefined {
  const db = new Database(path, { timeout: waitMs });
  try {
    db.pragma('journal_mode = MEMORY');
    db.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    db.close();
    if (codeOf(error)?.startsWith('SQLITE_BUSY')) return undefined;
    throw error;
  }
  return () => db.close();
}
