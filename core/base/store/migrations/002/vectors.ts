import type Database from 'better-sqlite3';

/** A block spans 2 to this power of ids, which is 512 entries. */
const BLOCK_BITS = 12;

const emptyBlock = (type: string, row: 'old' | 'new') => `
  INSERT INTO ${type}_sketch_blocks (model, shelf, first_id)
  VALUES (${row}.model, ${row}.shelf, ${row}.id >> ${BLOCK_BITS} << ${BLOCK_BITS})
  ON CONFLICT DO UPDATE SET sketches = NULL;`;

/**
 * One row for each entry of the word index, with a vector for each piece of its record. A changed record gets a new
 * entry, so the trigger takes away both what is outdated and what is forgotten.
 */
const vectorTable = (type: string) => `
CREATE TABLE ${type}_vectors (
  id INTEGER PRIMARY KEY,  -- of the entry
  model TEXT NOT NULL,
  shelf TEXT NOT NULL,
  sketches BLOB NOT NULL,
  vectors BLOB NOT NULL
) STRICT;
-- Keeps a shelf's sketches together, and apart from the far larger vectors.
CREATE INDEX ${type}_sketches ON ${type}_vectors (model, shelf, id, sketches);
CREATE TRIGGER ${type}_vectors_outdated AFTER DELETE ON ${type}_terms BEGIN
  DELETE FROM ${type}_vectors WHERE id = old.id;
END;
CREATE TABLE ${type}_sketch_blocks (
  model TEXT NOT NULL,
  shelf TEXT NOT NULL,
  first_id INTEGER NOT NULL,
  last_id INTEGER AS (first_id + ${2 ** BLOCK_BITS - 1}),
  sketches BLOB,  -- of those rows, joined; null after one of them has changed
  UNIQUE (model, shelf, first_id)
) STRICT;
CREATE TRIGGER ${type}_vectors_added AFTER INSERT ON ${type}_vectors BEGIN ${emptyBlock(type, 'new')} END;
CREATE TRIGGER ${type}_vectors_removed AFTER DELETE ON ${type}_vectors BEGIN ${emptyBlock(type, 'old')} END;
`;

/** A text can change and keep its entry, since words such as "not" and "before" are no terms. */
const dropOnRewording = (type: string, columns: string[]) => `
CREATE TRIGGER ${type}_reworded AFTER UPDATE OF ${columns} ON ${type}s
WHEN (${columns.map((column) => `new.${column}`)}) IS NOT (${columns.map((column) => `old.${column}`)}) BEGIN
  DELETE FROM ${type}_vectors WHERE id = (SELECT id FROM ${type}_terms WHERE seq = new.seq);
END;`;

export function upgradeVectors(db: Database.Database): void {
  db.exec(['note', 'turn', 'fix'].map(vectorTable).join(''));
  db.exec(dropOnRewording('note', ['content', 'cues']));
  db.exec(dropOnRewording('turn', ['prompt', 'answer', 'passages', 'host_title']));
}
