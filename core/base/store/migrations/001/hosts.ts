export const hostsTables = `
-- Kept because the runtime does not have the variables by which users move their hosts' folders.
CREATE TABLE host_homes (
  host TEXT NOT NULL,
  config TEXT NOT NULL,
  data TEXT NOT NULL,
  PRIMARY KEY (host, config, data)
) STRICT;

-- Kept because an app started from the Dock has a bare PATH.
CREATE TABLE host_executables (host TEXT PRIMARY KEY, executable TEXT NOT NULL, search_path TEXT NOT NULL) STRICT;

CREATE TABLE host_installs (
  host TEXT PRIMARY KEY,
  approve INTEGER NOT NULL,
  installed_at INTEGER NOT NULL,
  reported TEXT                 -- the fault last raised as an event, so that it is raised once
) STRICT;

CREATE TABLE host_files (
  host TEXT NOT NULL,
  path TEXT NOT NULL,
  home TEXT NOT NULL,           -- the configuration folder that it belongs to
  original TEXT,                -- name of the copy without Mio's entries; null when Mio created the file
  written_hash TEXT NOT NULL,
  created_folder TEXT,          -- the outermost folder that Mio made for it
  PRIMARY KEY (host, path)
) STRICT;

CREATE TABLE host_sightings (
  host TEXT NOT NULL,
  part TEXT NOT NULL,           -- mcp or hook
  seen_at INTEGER NOT NULL,
  PRIMARY KEY (host, part)
) STRICT, WITHOUT ROWID;
`;
