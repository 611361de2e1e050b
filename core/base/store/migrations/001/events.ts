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
  episode_id TEXT,
  project_id TEXT REFERENCES projects,
  created_at INTEGER NOT NULL,
  read_at INTEGER
) STRICT;
CREATE INDEX events_by_source ON events (source_id, id);
CREATE INDEX unread_events ON events (project_id) WHERE read_at IS NULL;

CREATE TABLE episodes (
  id TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  state TEXT NOT NULL,
  source TEXT NOT NULL,
  source_id TEXT NOT NULL,
  source_name TEXT NOT NULL,
  text TEXT NOT NULL,
  event_id INTEGER NOT NULL,
  note TEXT,
  project_id TEXT REFERENCES projects,
  opened_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  snoozed_until INTEGER
) STRICT;
CREATE INDEX episodes_by_source ON episodes (source_id);
CREATE INDEX episodes_by_state ON episodes (state);

-- The events that "wait" has handed to an agent.
CREATE TABLE event_receipts (
  event_id INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
  reader TEXT NOT NULL,
  PRIMARY KEY (event_id, reader)
) STRICT, WITHOUT ROWID;

-- The calls of "wait" that are under way.
CREATE TABLE waits (
  id TEXT PRIMARY KEY,
  source_id TEXT NOT NULL,
  reader TEXT NOT NULL,
  lease_until INTEGER NOT NULL
) STRICT;
`;
