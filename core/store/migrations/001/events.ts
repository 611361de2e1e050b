export const eventsTables = `
CREATE TABLE events (
  id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused, since callers keep it as a cursor
  type TEXT NOT NULL,
  source TEXT NOT NULL,
  source_id TEXT NOT NULL,
  source_name TEXT NOT NULL,
  text TEXT NOT NULL,
  count INTEGER NOT NULL,
  data TEXT NOT NULL,
  project_id TEXT REFERENCES projects,
  created_at INTEGER NOT NULL,
  read_at INTEGER
) STRICT;
CREATE INDEX events_by_source ON events (source_id, id);
`;
