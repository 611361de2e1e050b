export const turnsTables = `
CREATE TABLE turns (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  project_id TEXT REFERENCES projects,  -- null when the transcript names no folder
  host TEXT NOT NULL,
  session_id TEXT NOT NULL,
  agent_id TEXT,
  origin TEXT NOT NULL,
  title TEXT NOT NULL,
  outcome TEXT NOT NULL,
  verification TEXT NOT NULL,
  tool_calls INTEGER NOT NULL,
  tool_errors INTEGER NOT NULL,
  model TEXT,
  input_tokens INTEGER NOT NULL,
  output_tokens INTEGER NOT NULL,
  cwd TEXT,
  branch TEXT,
  started_at INTEGER NOT NULL,
  ended_at INTEGER,
  updated_at INTEGER NOT NULL,          -- when Mio last stored it
  source_rank INTEGER NOT NULL DEFAULT 0, -- of the transcripts that repeat a turn, the lowest in rank owns it
  -- The long columns come last, since SQLite reads through them to reach any that follow.
  files TEXT NOT NULL,
  steps TEXT NOT NULL,
  prompt TEXT NOT NULL,
  answer TEXT NOT NULL
) STRICT;
CREATE INDEX turns_by_time ON turns (started_at);
CREATE INDEX turns_by_project ON turns (project_id, started_at);
CREATE INDEX turns_by_session ON turns (session_id, started_at);
CREATE INDEX turns_by_host ON turns (host, started_at);

-- How far each transcript has been read. It holds positions and hashes, never a transcript's text.
CREATE TABLE transcripts (
  host TEXT NOT NULL,
  path TEXT NOT NULL,
  part TEXT NOT NULL,            -- a session inside a database; empty for a file
  version TEXT NOT NULL,         -- what it looked like when read to its end; empty before that
  cursor TEXT,
  warning TEXT,
  skipped_by TEXT,               -- a hash of the settings that left turns out; other settings mean reading it again
  read_at INTEGER NOT NULL,
  PRIMARY KEY (host, path, part)
) STRICT, WITHOUT ROWID;

-- Kept because the runtime does not have the variables by which users move a host's sessions.
CREATE TABLE moved_transcripts (host TEXT NOT NULL, path TEXT NOT NULL, PRIMARY KEY (host, path)) STRICT, WITHOUT ROWID;

-- Hosts go on writing while Mio is paused. Triggers keep the times, whichever process changes the setting.
CREATE TABLE pauses (began_at INTEGER NOT NULL, ended_at INTEGER) STRICT;
CREATE TRIGGER pause_began AFTER INSERT ON settings WHEN new.name = 'paused' AND new.value = 'true' BEGIN
  INSERT INTO pauses SELECT CAST(unixepoch('subsec') * 1000 AS INTEGER), NULL
  WHERE NOT EXISTS (SELECT 1 FROM pauses WHERE ended_at IS NULL);
END;
CREATE TRIGGER pause_ended AFTER INSERT ON settings WHEN new.name = 'paused' AND new.value = 'false' BEGIN
  UPDATE pauses SET ended_at = CAST(unixepoch('subsec') * 1000 AS INTEGER) WHERE ended_at IS NULL;
END;
`;
