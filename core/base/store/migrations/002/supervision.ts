import type Database from 'better-sqlite3';
import { splitEvents } from './split-events.ts';
import { splitHandoffs } from './split-handoffs.ts';

export function upgradeSupervision(db: Database.Database): void {
  db.exec(`
-- In events and episodes, "text" is the summary alone. What it quotes of a job's output or of a fix is in "data".
ALTER TABLE episodes ADD COLUMN event_type TEXT NOT NULL DEFAULT '';
ALTER TABLE episodes ADD COLUMN data TEXT NOT NULL DEFAULT '{}';

ALTER TABLE jobs ADD COLUMN tty INTEGER NOT NULL DEFAULT 0;
ALTER TABLE jobs ADD COLUMN question TEXT;                          -- while the job waits for input
ALTER TABLE jobs ADD COLUMN first_line INTEGER NOT NULL DEFAULT 1;  -- of its latest run

-- JSON: the lines, each quotation with the ids of the notes and turns that it was taken from.
ALTER TABLE handoffs RENAME COLUMN text TO parts;

-- The answer or wake that took the row for an agent. If that never got through, the row is offered again.
ALTER TABLE inbox ADD COLUMN telling TEXT;
ALTER TABLE event_receipts ADD COLUMN telling TEXT;
ALTER TABLE handoffs ADD COLUMN telling TEXT;
ALTER TABLE wakes ADD COLUMN telling TEXT;
ALTER TABLE injections ADD COLUMN telling TEXT;
CREATE INDEX injections_by_telling ON injections (telling) WHERE telling IS NOT NULL;

-- An agent's file watch reads only in the worktree where it began.
UPDATE watches SET settings = json_set(settings, '$.access', json_object('folder', coalesce(
    (SELECT root FROM project_roots WHERE project_id = watches.project_id
       AND instr(replace(cwd, '\\', '/') || '/', replace(root, '\\', '/') || '/') = 1 ORDER BY length(root) DESC),
    cwd)))
  WHERE kind = 'file' AND coalesce(owner_host, owner_session) IS NOT NULL;
`);
  splitEvents(db);
  splitHandoffs(db);
}
