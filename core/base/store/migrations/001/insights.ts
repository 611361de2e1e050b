// Every `extra` column is JSON: the fields of an imported record that have no column.
export const insightsTables = `
-- Events that agents reported, or that were imported. Those of observed turns are derived from turns instead.
CREATE TABLE traces (
  id TEXT PRIMARY KEY,
  project_id TEXT REFERENCES projects,
  trace_id TEXT NOT NULL,
  event_type TEXT NOT NULL,
  outcome TEXT,
  payload TEXT NOT NULL,
  agent TEXT,
  host TEXT,
  session_id TEXT,                      -- set when the old observer read it from a transcript
  extra TEXT,
  created_at INTEGER NOT NULL,
  stored_at INTEGER NOT NULL
) STRICT;
CREATE INDEX traces_by_arrival ON traces (stored_at);
CREATE INDEX traces_by_project ON traces (project_id, created_at);

-- The old observer wrote each reply twice, as a note and as a trace. Forgetting the note must take both.
CREATE TRIGGER old_observer_note_deleted AFTER DELETE ON notes WHEN old.extra ->> 'source' LIKE '%-observer' BEGIN
  DELETE FROM traces
  WHERE project_id = old.project_id AND created_at BETWEEN old.created_at - 60000 AND old.created_at + 60000
    AND payload ->> 'summary' != '' AND instr(old.content, substr(payload ->> 'summary', 1, 40));
END;

CREATE TABLE subscriptions (
  id TEXT PRIMARY KEY,
  project_id TEXT REFERENCES projects,
  agent TEXT NOT NULL,
  event_types TEXT NOT NULL,
  topic TEXT,
  seen_until INTEGER NOT NULL DEFAULT 0,    -- an imported cursor: events up to this time were delivered before
  scanned_until INTEGER NOT NULL DEFAULT 0, -- rows stored before this time need no second look
  extra TEXT,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  expires_at INTEGER
) STRICT;

-- A turn can be stored many times, and its events must be delivered once.
CREATE TABLE digested_events (
  subscription_id TEXT NOT NULL REFERENCES subscriptions ON DELETE CASCADE,
  event_id TEXT NOT NULL,
  PRIMARY KEY (subscription_id, event_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE reuses (
  id TEXT PRIMARY KEY,
  project_id TEXT REFERENCES projects,
  source_agent TEXT NOT NULL,
  target_agent TEXT NOT NULL,
  experience_id TEXT NOT NULL,          -- the note, turn or fix that was reused
  reuse INTEGER NOT NULL,
  behavior_changed INTEGER NOT NULL,
  outcome_improved INTEGER NOT NULL,
  source TEXT NOT NULL,
  trace_id TEXT,                        -- the turn or trace that followed
  notes TEXT,
  confirmed_at INTEGER,
  confirmed_by TEXT,
  dismissed_at INTEGER,
  extra TEXT,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX reuses_by_experience ON reuses (experience_id);

CREATE TABLE registered_agents (
  id TEXT PRIMARY KEY,
  project_id TEXT REFERENCES projects,
  agent TEXT NOT NULL,
  host_type TEXT NOT NULL,
  capabilities TEXT NOT NULL,
  session_count INTEGER NOT NULL,
  extra TEXT,
  created_at INTEGER NOT NULL,
  last_seen_at INTEGER NOT NULL
) STRICT;

CREATE TABLE ideas (
  id TEXT PRIMARY KEY,
  project_id TEXT REFERENCES projects,
  goal TEXT NOT NULL,
  strategy TEXT,
  title TEXT NOT NULL,
  description TEXT NOT NULL,
  context TEXT,
  constraints TEXT NOT NULL,
  source_ids TEXT NOT NULL,             -- ids alone, so that a forgotten note leaves no quotation behind
  extra TEXT,
  created_at INTEGER NOT NULL
) STRICT;

-- Records kept whole, in mio-agent-runtime's shape: suggestion, shadow or dual-write.
CREATE TABLE legacy_records (
  id TEXT PRIMARY KEY,
  project_id TEXT REFERENCES projects,
  kind TEXT NOT NULL,
  record TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;

-- mio-agent-runtime knew projects by name alone.
CREATE TABLE legacy_project_names (name TEXT PRIMARY KEY, project_id TEXT NOT NULL REFERENCES projects) STRICT;

-- What was imported once is never imported again, so that it stays gone when the user removes it.
CREATE TABLE legacy_imported_ids (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

CREATE TABLE legacy_imports (folder TEXT PRIMARY KEY, problems TEXT NOT NULL, imported_at INTEGER NOT NULL) STRICT;
`;
