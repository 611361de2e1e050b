import type Database from 'better-sqlite3';

const INDEX_TWINS = `DELETE FROM note_twins WHERE note_id = new.id OR id IN (SELECT value FROM json_each(new.twins));
  INSERT INTO note_twins SELECT DISTINCT value, new.id FROM json_each(new.twins);`;

const MERGING = `
ALTER TABLE notes ADD COLUMN versions TEXT;  -- JSON: of each field, as of when the note last met another store
ALTER TABLE notes ADD COLUMN rivals TEXT;    -- JSON: the texts that lost to an edit made without knowing of them
ALTER TABLE notes ADD COLUMN twins TEXT;     -- JSON: the ids under which the same text was recorded elsewhere
ALTER TABLE notes ADD COLUMN machine TEXT;   -- where it was made; null for here
CREATE INDEX notes_with_rivals ON notes (id) WHERE rivals IS NOT NULL;

-- An index of notes.twins.
CREATE TABLE note_twins (id TEXT PRIMARY KEY, note_id TEXT NOT NULL) STRICT, WITHOUT ROWID;
CREATE INDEX note_twins_by_note ON note_twins (note_id);
CREATE TRIGGER twins_added AFTER INSERT ON notes WHEN new.twins IS NOT NULL BEGIN ${INDEX_TWINS} END;
CREATE TRIGGER twins_changed AFTER UPDATE OF twins ON notes WHEN new.twins IS NOT old.twins BEGIN ${INDEX_TWINS} END;
CREATE TRIGGER twins_removed AFTER DELETE ON notes WHEN old.twins IS NOT NULL BEGIN
  DELETE FROM note_twins WHERE note_id = old.id;
END;

ALTER TABLE turns ADD COLUMN machine TEXT;
-- Orders a turn's versions, which a clock that is set back would not.
ALTER TABLE turns ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
CREATE TRIGGER turn_revised AFTER UPDATE OF updated_at ON turns WHEN new.revision = old.revision BEGIN
  UPDATE turns SET revision = revision + 1 WHERE seq = new.seq;
END;
`;

const LEDGER = `
-- One row while sync is on.
CREATE TABLE sync_state (
  link_id TEXT NOT NULL,
  terms TEXT,
  forgotten_bytes INTEGER NOT NULL DEFAULT 0,
  must_sweep INTEGER NOT NULL DEFAULT 0,
  synced_at INTEGER,
  problem TEXT
) STRICT;

-- The records that the remote may lack. Each change gives its record a new place.
CREATE TABLE sync_outbox (
  place INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL,
  id TEXT NOT NULL,
  UNIQUE (kind, id)
) STRICT;

-- The remote's files that this database has read or written, by git's hash, and the tombstones in them.
CREATE TABLE sync_files (oid TEXT PRIMARY KEY, name TEXT NOT NULL, kind TEXT NOT NULL, problem TEXT) STRICT, WITHOUT ROWID;
CREATE TABLE sync_tombstones (
  key TEXT PRIMARY KEY,
  doubted INTEGER NOT NULL DEFAULT 0  -- it was there, and may have been lost since
) STRICT, WITHOUT ROWID;

CREATE TABLE sync_choices (
  list TEXT NOT NULL,
  subject TEXT NOT NULL,
  entry TEXT NOT NULL,
  count INTEGER NOT NULL,
  remote_count INTEGER NOT NULL,
  PRIMARY KEY (list, subject)
) STRICT, WITHOUT ROWID;

CREATE TABLE sync_machines (id TEXT PRIMARY KEY, name TEXT NOT NULL, written_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;
`;

// Not INSERT OR REPLACE, which a writer's own OR IGNORE would override.
const queueing = (table: string, event: string, name: string) => `
CREATE TRIGGER ${table}_${name}_for_sync AFTER ${event} ON ${table} WHEN EXISTS (SELECT 1 FROM sync_state) BEGIN
  DELETE FROM sync_outbox WHERE kind = '${table}' AND id = new.id;
  INSERT INTO sync_outbox (kind, id) VALUES ('${table}', new.id);
END;`;

const NOTE_FIELDS = `content, kind, project_id, branch, pinned, superseded_by, archived_at, extra,
  tags, paths, cues, inherited, versions`;
const CHANGES = {
  notes: `UPDATE OF ${NOTE_FIELDS}`,
  turns: 'UPDATE OF revision',
  sayings: 'UPDATE OF revision',
  dismissed_fixes: 'UPDATE OF decisions',
};

export function upgradeSync(db: Database.Database): void {
  db.exec(MERGING + LEDGER);
  for (const [table, change] of Object.entries(CHANGES))
    db.exec(queueing(table, 'INSERT', 'added') + queueing(table, change, 'changed'));
}
