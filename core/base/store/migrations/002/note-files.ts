import type Database from 'better-sqlite3';

export function upgradeNoteFiles(db: Database.Database): void {
  db.exec(`
-- The facts that followed files on this machine hold now, without their text. One that is kept out has no note.
CREATE TABLE followed_facts (
  note_id TEXT PRIMARY KEY,
  owner TEXT NOT NULL,          -- whose files these are: a host's name, if that host loads them itself
  path TEXT NOT NULL,
  print TEXT NOT NULL,          -- a hash of the fact as it was last read
  written_at INTEGER NOT NULL   -- the file's time when the fact was first seen so
) STRICT, WITHOUT ROWID;
CREATE INDEX followed_facts_by_owner ON followed_facts (owner);
`);
}
