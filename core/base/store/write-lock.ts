// SQLite does not queue its writers: one that waits tries again after delays that grow to 100 ms, and a long import
// would have to stand idle that long to let it in. So a waiting writer knocks, by leaving a file, and tries often.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import type Database from 'better-sqlite3';
import { codeOf } from '../../contract/errors.ts';

const RETRY_MS = 2;

/** How long to leave the lock free after a knock. */
export const GIVE_WAY_MS = 3 * RETRY_MS;

const knockFile = (db: Database.Database) => `${db.name}-knock`;

function knock(db: Database.Database): void {
  try {
    writeFileSync(knockFile(db), '', { mode: 0o600 });
  } catch {
    // On a full disk, say. The wait is then only longer.
  }
}

/** Whether another writer has asked for the lock since this was last called. */
export function takeKnock(db: Database.Database): boolean {
  if (!existsSync(knockFile(db))) return false;
  try {
    rmSync(knockFile(db));
  } catch {
    // Another process took it first, or on Windows has it open.
  }
  return true;
}

/** Begins an immediate transaction, waiting for at most the connection's busy timeout. */
export function takeWriteLock(db: Database.Database): void {
  const patience = Number(db.pragma('busy_timeout', { simple: true }));
  let deadline: number | undefined;
  db.exec('PRAGMA busy_timeout = 0');
  try {
    for (;;) {
      try {
        db.exec('BEGIN IMMEDIATE');
        return;
      } catch (error) {
        deadline ??= performance.now() + patience;
        if (!codeOf(error)?.startsWith('SQLITE_BUSY') || performance.now() >= deadline) throw error;
      }
      knock(db);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    }
  } finally {
    db.exec(`PRAGMA busy_timeout = ${patience}`);
    if (deadline !== undefined) takeKnock(db);
  }
}
