import type Database from 'better-sqlite3';

export function upgradeStacks(db: Database.Database): void {
  db.exec(`
CREATE TABLE stacks (
  id TEXT PRIMARY KEY,
  file TEXT NOT NULL,
  project_id TEXT REFERENCES projects,
  processes TEXT NOT NULL,      -- JSON: the names, in the file's order
  ports TEXT NOT NULL,          -- JSON: the port that each process with "port: auto" was given
  at_login INTEGER NOT NULL DEFAULT 0,
  started_at INTEGER NOT NULL
) STRICT;

ALTER TABLE jobs ADD COLUMN stack_id TEXT;
ALTER TABLE jobs ADD COLUMN health TEXT;
ALTER TABLE jobs ADD COLUMN url TEXT;
`);
}
