export const memoryTables = `
CREATE TABLE notes (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  project_id TEXT REFERENCES projects,  -- null for a global note
  content TEXT NOT NULL,
  kind TEXT NOT NULL,
  tags TEXT NOT NULL DEFAULT '[]',
  paths TEXT NOT NULL DEFAULT '[]',
  branch TEXT,
  host TEXT,
  session_id TEXT,
  pinned INTEGER NOT NULL DEFAULT 0,
  superseded_by TEXT,
  archived_at INTEGER,
  extra TEXT,                           -- JSON: fields of an imported note that have no column
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL
) STRICT;
CREATE INDEX notes_by_project ON notes (project_id, created_at);
`;
