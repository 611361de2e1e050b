/**
 * The search index of one type of record. `_terms` holds each record's terms in order, for scoring, and a note's
 * cues after them; `_index` says only which records have a term. `_terms.id` is the full-text rowid: see `entryId` in
 * core/search/entries.ts.
 */
const searchTables = (type: string) => `
CREATE TABLE ${type}_terms (
  id INTEGER PRIMARY KEY,
  seq INTEGER NOT NULL UNIQUE,
  shelf TEXT NOT NULL,
  length INTEGER NOT NULL,
  terms TEXT NOT NULL
) STRICT;
CREATE VIRTUAL TABLE ${type}_index USING fts5 (
  terms, content = '', columnsize = 0, detail = none, tokenize = "ascii tokenchars '_'"
);
CREATE TRIGGER ${type}_terms_deleted AFTER DELETE ON ${type}_terms BEGIN
  INSERT INTO ${type}_index (${type}_index, rowid, terms) VALUES ('delete', old.id, old.shelf || old.terms);
  UPDATE search_totals SET records = records - 1, length = length - old.length
  WHERE type = '${type}' AND shelf = old.shelf;
END;
`;

export const memoryTables = `
CREATE TABLE notes (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  project_id TEXT REFERENCES projects,  -- null for a global note
  kind TEXT NOT NULL,
  tags TEXT NOT NULL DEFAULT '[]',
  paths TEXT NOT NULL DEFAULT '[]',
  branch TEXT,
  host TEXT,
  session_id TEXT,
  pinned INTEGER NOT NULL DEFAULT 0,
  superseded_by TEXT,
  archived_at INTEGER,
  reuse_count INTEGER NOT NULL DEFAULT 0,  -- verified reuses, which lift its rank
  fingerprint TEXT,                     -- equal for near duplicates; set when the note is indexed
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  cues TEXT NOT NULL DEFAULT '[]',
  content TEXT NOT NULL,
  extra TEXT                            -- JSON: fields of an imported note that have no column
) STRICT;
CREATE INDEX notes_by_time ON notes (created_at);
CREATE INDEX notes_by_project ON notes (project_id, created_at);
CREATE INDEX notes_by_fingerprint ON notes (fingerprint);
CREATE INDEX notes_by_successor ON notes (superseded_by) WHERE superseded_by IS NOT NULL;
CREATE INDEX notes_pinned ON notes (project_id, created_at) WHERE pinned;
CREATE INDEX notes_with_paths ON notes (project_id, created_at) WHERE paths != '[]';
CREATE INDEX notes_deciding ON notes (project_id, created_at) WHERE kind = 'decision';

CREATE TABLE search_totals (
  type TEXT NOT NULL,
  shelf TEXT NOT NULL,
  records INTEGER NOT NULL,
  length INTEGER NOT NULL,
  PRIMARY KEY (type, shelf)
) STRICT, WITHOUT ROWID;
${['note', 'turn', 'fix'].map(searchTables).join('')}
-- Every lookup visits every segment, and each write makes one. Notes and fixes are few enough to merge eagerly.
INSERT INTO note_index (note_index, rank) VALUES ('crisismerge', 3);
INSERT INTO fix_index (fix_index, rank) VALUES ('crisismerge', 3);
`;
