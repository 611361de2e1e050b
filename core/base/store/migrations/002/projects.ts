import type Database from 'better-sqlite3';

const TABLES = `
ALTER TABLE projects ADD COLUMN former_remotes TEXT;  -- a JSON list

CREATE TABLE owned_roots (
  root TEXT NOT NULL,
  project_id TEXT NOT NULL REFERENCES projects,
  is_repository INTEGER NOT NULL,
  mark TEXT,            -- JSON: what tells this folder from a later one at its path
  until INTEGER,        -- when the path ceased to be this project's
  PRIMARY KEY (root, project_id)
) STRICT;
INSERT INTO owned_roots SELECT root, project_id, is_repository, NULL, NULL FROM project_roots ORDER BY rowid;
DROP TABLE project_roots;
ALTER TABLE owned_roots RENAME TO project_roots;
CREATE INDEX project_roots_by_project ON project_roots (project_id);
CREATE UNIQUE INDEX project_roots_present ON project_roots (root) WHERE until IS NULL;

-- Hosts and projects that were let back in. What they began before that stays unread.
CREATE TABLE exclusions (
  kind TEXT NOT NULL,
  subject TEXT NOT NULL,
  until INTEGER NOT NULL,
  PRIMARY KEY (kind, subject)
) STRICT, WITHOUT ROWID;

-- Also in kept-out.json, for as long as that file was written from this database.
CREATE TABLE kept_out_copy (stamp TEXT NOT NULL) STRICT;
`;

const HOSTS_READ_SO_FAR = ['claude-code', 'codex', 'gemini', 'opencode', 'pi', 'workbuddy', 'hermes', 'cursor'];

export function upgradeProjects(db: Database.Database): void {
  db.exec(TABLES);
  const isUpgrade = db.pragma('user_version', { simple: true }) !== 0;
  if (isUpgrade) db.prepare("INSERT INTO settings VALUES ('chosenHosts', ?)").run(JSON.stringify(HOSTS_READ_SO_FAR));
}
