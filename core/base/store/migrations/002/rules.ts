import type Database from 'better-sqlite3';

export function upgradeRules(db: Database.Database): void {
  db.exec(`
-- What the user typed that may be an instruction. Those with one rule_id say the same, and are the evidence of the
-- note with that id, or a proposal while there is none.
CREATE TABLE sayings (
  id TEXT PRIMARY KEY,
  rule_id TEXT NOT NULL,
  project_id TEXT NOT NULL REFERENCES projects,
  turn_id TEXT NOT NULL,
  host TEXT NOT NULL,
  session_id TEXT NOT NULL,
  occasion TEXT NOT NULL,               -- equal for one prompt that was sent to several sessions
  force TEXT NOT NULL,
  worded TEXT,                          -- the fingerprint of the note's text, if that was made from this saying
  dismissed INTEGER NOT NULL DEFAULT 0,
  outlived INTEGER NOT NULL DEFAULT 0,  -- its turn has expired
  created_at INTEGER NOT NULL,          -- when it was said
  decisions INTEGER NOT NULL DEFAULT 0, -- how often an agent or the user has decided on it
  revision INTEGER NOT NULL DEFAULT 0,  -- how often it has changed in any way
  quote TEXT NOT NULL
) STRICT;
CREATE INDEX sayings_by_rule ON sayings (rule_id);
CREATE INDEX sayings_by_turn ON sayings (turn_id);
CREATE INDEX sayings_by_project ON sayings (project_id, created_at);
CREATE TRIGGER saying_revised AFTER UPDATE OF rule_id, worded, dismissed, decisions ON sayings
WHEN new.revision = old.revision AND (new.rule_id, new.worded, new.dismissed, new.decisions)
  IS NOT (old.rule_id, old.worded, old.dismissed, old.decisions) BEGIN
  UPDATE sayings SET revision = revision + 1 WHERE id = new.id;
END;
CREATE INDEX notes_ruling ON notes (project_id, created_at) WHERE kind = 'rule';

CREATE TABLE saying_meanings (
  id TEXT PRIMARY KEY REFERENCES sayings ON DELETE CASCADE,
  model TEXT NOT NULL,
  vector BLOB                           -- null for a language that the model cannot read
) STRICT;

-- The turns that are still to be searched for sayings.
CREATE TABLE unheard_turns (id TEXT PRIMARY KEY, started_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE INDEX unheard_turns_by_time ON unheard_turns (started_at);
INSERT INTO unheard_turns SELECT id, started_at FROM turns WHERE agent_id IS NULL;

-- The turns that an agent has read for \`mio learn\`, and in how many messages the user had spoken by then.
CREATE TABLE studied_turns (id TEXT PRIMARY KEY, messages INTEGER NOT NULL) STRICT;
`);
}
