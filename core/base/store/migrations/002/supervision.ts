import type Database from 'better-sqlite3';
import { splitEvents } from './split-events.ts';
import { splitHandoffs } from './split-handoffs.ts';

export function upgradeSupervision(db: Database.Database): void {
  db.exec(`
-- In events and episodes, "text" is the summary alone. What it quotes of a job's output or of a fix is in "data".
ALTER TABLE episodes ADD COLUMN event_type TEXT NOT NULL DEFAULT '';
ALTER TABLE episodes ADD COLUMN data TEXT NOT NULL DEFAULT '{}';

-- JSON: the lines, each quotation with the ids of the notes and turns that it was taken from.
ALTER TABLE handoffs RENAME COLUMN text TO parts;
`);
  splitEvents(db);
  splitHandoffs(db);
}
