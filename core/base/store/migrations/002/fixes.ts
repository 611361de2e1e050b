import type Database from 'better-sqlite3';

/** The fixes that are there are learned again after the upgrade, with the redaction of their turns. */
export function upgradeFixes(db: Database.Database): void {
  db.exec(`
ALTER TABLE fixes ADD COLUMN said TEXT NOT NULL DEFAULT '[]';  -- the agent's sentences on cause and change
ALTER TABLE fixes ADD COLUMN instead TEXT;      -- the command that worked in its place
ALTER TABLE fixes ADD COLUMN chief TEXT;        -- the signature that must recur, where its lines are one error together
ALTER TABLE fixes ADD COLUMN shape TEXT;        -- with instead: a signature of the message without its names
ALTER TABLE fixes ADD COLUMN plain TEXT;        -- JSON: the first words of the command that failed
ALTER TABLE fixes ADD COLUMN replacement TEXT;  -- JSON: the words that stood for them
ALTER TABLE fixes ADD COLUMN outgrown INTEGER NOT NULL DEFAULT 0;  -- the plain way has worked since
ALTER TABLE fix_signatures ADD COLUMN line INTEGER NOT NULL DEFAULT 0;  -- its place in fixes.error
CREATE INDEX fixes_by_shape ON fixes (shape) WHERE shape IS NOT NULL;
CREATE INDEX fixes_working_around ON fixes (project_id, created_at) WHERE plain IS NOT NULL AND NOT outgrown;

-- The fixes that the user called wrong. Apart from them, since fixes are learned again whenever their turn changes.
CREATE TABLE dismissed_fixes (
  id TEXT PRIMARY KEY,
  pitfall_id TEXT NOT NULL,
  decisions INTEGER NOT NULL  -- how often it was dismissed and taken back; it is dismissed while that is odd
) STRICT;
`);
}
