export const wakesTables = `
-- Keyed by the host's id alone, since "mio run --session ID" names no host.
CREATE TABLE agent_sessions (
  session_id TEXT PRIMARY KEY,
  host TEXT NOT NULL,
  project_id TEXT REFERENCES projects,
  cwd TEXT,
  worktree TEXT,
  branch TEXT,
  state TEXT NOT NULL,
  state_since INTEGER NOT NULL,
  turn_started_at INTEGER,
  planning INTEGER NOT NULL DEFAULT 0,
  headless INTEGER NOT NULL DEFAULT 0,
  hooked INTEGER NOT NULL DEFAULT 0,    -- 0 while it is known only from its tool calls
  greeted INTEGER NOT NULL DEFAULT 0,   -- whether it has had its opening context
  compacted INTEGER NOT NULL DEFAULT 0, -- then a new opening is no new session
  host_pid INTEGER,
  waiter_pid INTEGER,                   -- the one process that may wake it
  calling_at INTEGER,                   -- when a hook last saw it about to call one of Mio's tools
  seen_at INTEGER NOT NULL
) STRICT;
CREATE INDEX agent_sessions_live ON agent_sessions (seen_at) WHERE state != 'gone';

CREATE TABLE session_edits (
  session_id TEXT NOT NULL,
  path TEXT NOT NULL,
  project_id TEXT REFERENCES projects,
  edited_at INTEGER NOT NULL,
  PRIMARY KEY (session_id, path)
) STRICT, WITHOUT ROWID;

CREATE TABLE inbox_cursor (event_id INTEGER NOT NULL) STRICT;
INSERT INTO inbox_cursor VALUES (0);

CREATE TABLE inbox (
  id INTEGER PRIMARY KEY,
  reason TEXT NOT NULL,
  source_id TEXT NOT NULL,
  event_id INTEGER,
  host TEXT,
  session_id TEXT,
  project_id TEXT REFERENCES projects,
  text TEXT NOT NULL,                   -- Mio's own words; what a process printed stays in the event
  urgency TEXT NOT NULL,                -- 'now', 'paced' (its source may repeat it) or 'quiet' (never wakes)
  status TEXT NOT NULL DEFAULT 'pending',
  via TEXT,
  wake_id TEXT,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX inbox_open ON inbox (session_id) WHERE status IN ('pending', 'sent');
CREATE INDEX inbox_by_source ON inbox (source_id);

CREATE TABLE wakes (
  id TEXT PRIMARY KEY,
  host TEXT NOT NULL,
  session_id TEXT NOT NULL,
  project_id TEXT REFERENCES projects,
  reason TEXT NOT NULL,
  text TEXT NOT NULL,
  status TEXT NOT NULL,
  problem TEXT,
  sent_at INTEGER NOT NULL,
  confirmed_at INTEGER
) STRICT;
CREATE INDEX wakes_by_session ON wakes (session_id, sent_at);
CREATE INDEX wakes_unanswered ON wakes (sent_at) WHERE status = 'sent';

CREATE TABLE loops (
  id TEXT PRIMARY KEY,
  host TEXT NOT NULL,
  session_id TEXT NOT NULL,
  project_id TEXT REFERENCES projects,
  prompt TEXT NOT NULL,
  interval_ms INTEGER NOT NULL,
  runs INTEGER NOT NULL DEFAULT 0,
  max_runs INTEGER NOT NULL,
  skipped INTEGER NOT NULL DEFAULT 0,
  status TEXT NOT NULL,
  reason TEXT,
  next_at INTEGER NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE goals (
  id TEXT PRIMARY KEY,
  host TEXT NOT NULL,
  session_id TEXT NOT NULL,
  project_id TEXT REFERENCES projects,
  objective TEXT NOT NULL,
  check_command TEXT,                   -- redacted; the one that runs is in a private file, with its environment
  turns INTEGER NOT NULL DEFAULT 0,
  max_turns INTEGER NOT NULL,
  status TEXT NOT NULL,
  reason TEXT,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL
) STRICT;

CREATE TABLE handoffs (
  id TEXT PRIMARY KEY,
  host TEXT NOT NULL,
  session_id TEXT NOT NULL,
  to_host TEXT NOT NULL,
  to_session_id TEXT,
  project_id TEXT NOT NULL REFERENCES projects,
  text TEXT NOT NULL,
  status TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  taken_at INTEGER
) STRICT;
`;
