import type Database from 'better-sqlite3';

export function upgradeRedaction(db: Database.Database): void {
  db.exec(`
-- How far older text has been redacted anew, which takes too long for a migration. No row when nothing is left.
CREATE TABLE redaction_cursor (
  backup TEXT NOT NULL,        -- a backup's file name; empty for this database
  stage INTEGER NOT NULL,
  after_rowid INTEGER NOT NULL
) STRICT;

-- Older notes that seem to hold a secret, until the user has decided.
CREATE TABLE notes_to_review (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;`);
  const isUpgrade = db.pragma('user_version', { simple: true }) !== 0;
  if (isUpgrade) db.exec("INSERT INTO redaction_cursor VALUES ('', 0, 0)");
}
