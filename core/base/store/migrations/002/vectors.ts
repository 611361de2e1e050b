import type Database from 'better-sqlite3';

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
-- A search reads all of a shelf's sketches, and this keeps them together.
CREATE INDEX ${type}_sketches ON ${type}_vectors (model, shelf, id, sketches);
CREATE TRIGGER ${type}_vectors_outdated AFTER DELETE ON ${type}_terms BEGIN
  DELETE FROM ${type}_vectors WHERE id = old.id;
END;
`;

export function upgradeVectors(db: Database.Database): void {
  db.exec(['note', 'turn', 'fix'].map(vectorTable).join(''));
}
