export const recallTables = `
-- Derived from turns when they are indexed.
CREATE TABLE fixes (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  project_id TEXT REFERENCES projects,
  turn_id TEXT NOT NULL,                -- where the command passed
  failed_turn_id TEXT NOT NULL,
  host TEXT NOT NULL,
  session_id TEXT NOT NULL,
  branch TEXT,
  cwd TEXT,
  created_at INTEGER NOT NULL,
  command TEXT NOT NULL,
  error TEXT NOT NULL,
  steps TEXT NOT NULL
) STRICT;
CREATE INDEX fixes_by_turn ON fixes (turn_id);
CREATE INDEX fixes_by_failed_turn ON fixes (failed_turn_id);
CREATE INDEX fixes_by_project ON fixes (project_id, created_at);

CREATE TABLE fix_signatures (
  signature TEXT NOT NULL,              -- the hash of one telling line of the error
  fix_seq INTEGER NOT NULL,
  PRIMARY KEY (signature, fix_seq)
) STRICT, WITHOUT ROWID;
CREATE INDEX fix_signatures_by_fix ON fix_signatures (fix_seq);

CREATE TRIGGER fix_deleted AFTER DELETE ON fixes BEGIN
  DELETE FROM fix_signatures WHERE fix_seq = old.seq;
  DELETE FROM fix_terms WHERE seq = old.seq;
END;

-- Holds no text of any record or prompt.
CREATE TABLE injections (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  project_id TEXT REFERENCES projects,
  host TEXT NOT NULL,
  session_id TEXT NOT NULL,
  trigger TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  in_context INTEGER NOT NULL DEFAULT 1,  -- 0 once the session was compacted or cleared
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX injections_by_session ON injections (session_id);

-- Which record reached which agent. A row goes when its record is unindexed.
CREATE TABLE recalls (
  id INTEGER PRIMARY KEY,
  record_id TEXT NOT NULL,
  record_type TEXT NOT NULL,
  project_id TEXT REFERENCES projects,  -- where the agent was
  host TEXT,
  session_id TEXT,
  via TEXT NOT NULL,                    -- query or injection
  injection_id INTEGER,
  reason TEXT,                          -- may name words of the record
  in_context INTEGER NOT NULL DEFAULT 1,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX recalls_by_record ON recalls (record_id);
CREATE INDEX recalls_by_session ON recalls (session_id, created_at);
`;
