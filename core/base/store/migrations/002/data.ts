import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type Database from 'better-sqlite3';

export function upgradeData(db: Database.Database): void {
  db.exec(`
-- One row: how far this database has got through forgotten.jsonl. A backup's says what was forgotten since it was made.
CREATE TABLE forgetting (
  erased_bytes INTEGER NOT NULL,
  erased_hash TEXT NOT NULL,
  finished_bytes INTEGER NOT NULL  -- erased from the backups and all other files too
) STRICT;

-- The turns that came from an export, and not from this machine's transcripts.
CREATE TABLE imported_turns (id TEXT PRIMARY KEY REFERENCES turns (id) ON DELETE CASCADE) STRICT, WITHOUT ROWID;`);
  // Only the home's own database lies beside that file, and it has been through all of it.
  const file = join(dirname(db.name), 'forgotten.jsonl');
  const done = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
  const hash = createHash('sha256').update(done).digest('hex');
  db.prepare('INSERT INTO forgetting VALUES (?, ?, ?)').run(done.length, hash, done.length);
}
