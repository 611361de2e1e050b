export const watchesTables = `
CREATE TABLE watches (
  id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  target TEXT NOT NULL,                   -- redacted and only for display: the watch runs from its spec file
  objective TEXT,
  settings TEXT NOT NULL DEFAULT '{}',    -- JSON: intervals, limits and the redacted patterns
  lifecycle TEXT NOT NULL DEFAULT 'active',
  task_state TEXT NOT NULL DEFAULT 'unknown',
  health TEXT NOT NULL DEFAULT 'healthy',
  detail TEXT,
  control_revision INTEGER NOT NULL DEFAULT 1,
  progress TEXT NOT NULL DEFAULT '{}',    -- JSON: how far it has looked and what it has announced
  cwd TEXT,
  project_id TEXT REFERENCES projects,
  owner_host TEXT,
  owner_session TEXT,
  created_at INTEGER NOT NULL,
  deadline_at INTEGER,
  expires_at INTEGER,
  last_activity_at INTEGER,
  finished_at INTEGER
) STRICT;
CREATE INDEX watches_by_lifecycle ON watches (lifecycle);

-- What each requestId did, so that a retry does not do it again.
CREATE TABLE watch_requests (
  key TEXT PRIMARY KEY,
  fingerprint TEXT NOT NULL,
  watch_id TEXT NOT NULL REFERENCES watches ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
`;
