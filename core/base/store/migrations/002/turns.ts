import type Database from 'better-sqlite3';

export function upgradeTurns(db: Database.Database): void {
  db.exec(`
-- SQLite keeps a 0, a 1 or a null in the row's header, so the long columns before these do not slow them.
ALTER TABLE turns ADD COLUMN undone INTEGER NOT NULL DEFAULT 0;
ALTER TABLE turns ADD COLUMN headless INTEGER NOT NULL DEFAULT 0;
ALTER TABLE turns ADD COLUMN renamed INTEGER NOT NULL DEFAULT 0;  -- the user chose host_title
ALTER TABLE turns ADD COLUMN host_title TEXT;
ALTER TABLE turns ADD COLUMN passages TEXT NOT NULL DEFAULT '[]';
ALTER TABLE turns ADD COLUMN imported_from TEXT;  -- the session of another host that this is a copy from
CREATE INDEX turns_by_import ON turns (imported_from) WHERE imported_from IS NOT NULL;

-- Hashes of the sessions that lack a turn, because it was forgotten or kept out. What retells them is not kept.
CREATE TABLE session_gaps (id TEXT PRIMARY KEY, turn_id TEXT NOT NULL) STRICT, WITHOUT ROWID;
CREATE INDEX session_gaps_by_turn ON session_gaps (turn_id);

-- No settings have this hash, so every transcript is read again from its start.
UPDATE transcripts SET skipped_by = 'schema 1';
`);
}
