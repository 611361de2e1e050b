export const jobsTables = `
CREATE TABLE jobs (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  command TEXT NOT NULL,        -- for display, redacted
  recipe TEXT,                  -- JSON, for restarting a finished job; null when it held a secret
  cwd TEXT NOT NULL,
  project_id TEXT REFERENCES projects,
  status TEXT NOT NULL,
  pid INTEGER,
  root_pid INTEGER,             -- the wrapper or keeper that runs the command
  identity TEXT,                -- tells the root from a later one with the same pid
  exit_code INTEGER,
  signal TEXT,
  pattern TEXT,
  pattern_timed_out INTEGER NOT NULL DEFAULT 0,
  wake INTEGER NOT NULL DEFAULT 0,
  lifetime TEXT NOT NULL DEFAULT 'persistent',
  max_restarts INTEGER NOT NULL DEFAULT 0,
  restarts INTEGER NOT NULL DEFAULT 0,
  crashes INTEGER NOT NULL DEFAULT 0,    -- failures in a row that no event has reported yet
  restart_at INTEGER,
  stopping TEXT,                -- the status that a stop in progress will end in
  leftovers INTEGER NOT NULL DEFAULT 0,
  lines INTEGER NOT NULL DEFAULT 0,
  matches INTEGER NOT NULL DEFAULT 0,
  dropped_lines INTEGER NOT NULL DEFAULT 0,
  checkpoint TEXT,              -- JSON: how far the output has been read and reported
  owner_host TEXT,
  owner_session TEXT,
  started_at INTEGER NOT NULL,
  ended_at INTEGER,
  timeout_at INTEGER
) STRICT;
CREATE INDEX jobs_by_status ON jobs (status, started_at);

CREATE TABLE command_requests (
  id TEXT PRIMARY KEY,
  command TEXT NOT NULL,
  cwd TEXT NOT NULL,
  purpose TEXT NOT NULL,
  door TEXT NOT NULL,
  host TEXT,
  session_id TEXT,
  project_id TEXT REFERENCES projects,
  decision TEXT NOT NULL,
  reason TEXT,
  requested_at INTEGER NOT NULL,
  decided_at INTEGER
) STRICT;
CREATE INDEX command_requests_pending ON command_requests (requested_at) WHERE decision = 'pending';
`;
