import type Database from 'better-sqlite3';

// None of these leaves the machine, by an export or a sync.
export function upgradeSharing(db: Database.Database): void {
  db.exec(`
-- The checkouts that have a folder of shared notes.
CREATE TABLE shared_folders (
  root TEXT NOT NULL,
  project_id TEXT NOT NULL REFERENCES projects,
  state TEXT NOT NULL,     -- a hash of its files' sizes and times and of their notes, as last read
  problems TEXT NOT NULL,  -- JSON: a sentence on each file that could not be read
  PRIMARY KEY (root, project_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE shared_files (
  root TEXT NOT NULL,
  project_id TEXT NOT NULL REFERENCES projects,
  name TEXT NOT NULL,
  note_id TEXT NOT NULL,   -- the repository's note, or one of the user's own that says the same
  replaces TEXT,           -- the user's own note that the file was written from, once others have changed it
  PRIMARY KEY (root, project_id, name)
) STRICT, WITHOUT ROWID;

-- Not by project: agents can merge projects, and an import can add folders to them.
CREATE TABLE trusted_repositories (folder TEXT PRIMARY KEY, origin TEXT) STRICT, WITHOUT ROWID;
`);
}
