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

export function upgradeSync(db: Database.Database): void {
  db.exec(MERGING);
}
