import type Database from 'better-sqlite3';

export function upgradeNotes(db: Database.Database): void {
  db.exec(`
ALTER TABLE notes ADD COLUMN inherited TEXT;  -- JSON: what it took over from the notes that it replaced
CREATE INDEX notes_inheriting ON notes (id) WHERE inherited IS NOT NULL;

-- The first schema kept no such record. Cues are free text, so one that both notes have was handed on.
WITH replaced AS (
  SELECT id, cues, superseded_by AS heir_id, 'superseding' AS how FROM notes WHERE superseded_by IS NOT NULL
  UNION ALL
  SELECT id, cues, replace(extra ->> 'archiveReason', 'merged into ', ''), 'merging' FROM notes
  WHERE archived_at IS NOT NULL AND extra ->> 'archiveReason' LIKE 'merged into %'
), handed_on AS (
  SELECT heir_id, replaced.id, how, json_group_array(cue.value) AS cues
  FROM replaced JOIN notes AS heir ON heir.id = heir_id, json_each(replaced.cues) AS cue
  WHERE cue.value IN (SELECT value FROM json_each(heir.cues))
  GROUP BY heir_id, replaced.id, how
), heirs AS (
  SELECT heir_id, json_group_array(json_object(
    'from', id, 'by', how, 'tags', json_array(), 'paths', json_array(), 'cues', json(cues), 'pinned', json('false')
  )) AS bequests FROM handed_on GROUP BY heir_id
)
UPDATE notes SET inherited = bequests FROM heirs WHERE id = heir_id;
`);
}
