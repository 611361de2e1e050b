export const baseTables = `
CREATE TABLE oldest_writer (version INTEGER NOT NULL) STRICT;
INSERT INTO oldest_writer VALUES (1);

CREATE TABLE revisions (topic TEXT PRIMARY KEY, revision INTEGER NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE projects (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  remote TEXT,          -- host and path of "origin", which identifies the project on another machine
  merged_into TEXT,     -- a merged project stays, so that its id still leads somewhere
  created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE project_roots (
  root TEXT PRIMARY KEY,
  project_id TEXT NOT NULL REFERENCES projects,
  is_repository INTEGER NOT NULL
) STRICT;
CREATE INDEX project_roots_by_project ON project_roots (project_id);

-- The files in users' projects that hold a block of Mio's. No key to projects: a forgotten one's block must still go.
CREATE TABLE written_back (
  path TEXT NOT NULL,
  host TEXT NOT NULL,
  root TEXT NOT NULL,
  day TEXT,             -- the one day that a digest covers
  PRIMARY KEY (path, host)
) STRICT;
`;
