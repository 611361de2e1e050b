// A search reads the sketch of every piece. Row by row that takes far longer than comparing them, so those of
// neighbouring entries are also kept joined, as a block. A trigger empties a block when one of its rows changes.
import { setImmediate as breathe } from 'node:timers/promises';
import type { Store } from '../../base/store/store.ts';
import type { RecordType } from '../../contract/memory.ts';
import { RECORD_TYPES } from '../../contract/record-types.ts';
import type { Corpus } from '../index/corpus.ts';
import { conditions, type Filter, parameters, TABLES } from '../index/filter.ts';
import { MODEL } from '../model/files.ts';

const JOINED = "CAST(group_concat(v.sketches, '') AS BLOB)";
const ON_SHELVES = 'v.model = @model AND v.shelf IN (SELECT value FROM json_each(@shelves))';

const joinedRows = (type: RecordType) =>
  `SELECT ${JOINED} FROM ${type}_vectors AS v INDEXED BY ${type}_sketches
   WHERE v.model = block.model AND v.shelf = block.shelf AND v.id BETWEEN block.first_id AND block.last_id`;

const wholeShelves = (type: RecordType) =>
  `SELECT coalesce(sketches, (${joinedRows(type)})) AS sketches FROM ${type}_sketch_blocks AS block
   WHERE model = @model AND shelf IN (SELECT value FROM json_each(@shelves))`;

const narrowed = (type: RecordType, narrowing: string[]) =>
  `SELECT ${JOINED} AS sketches FROM ${type}_vectors AS v INDEXED BY ${type}_sketches
   CROSS JOIN ${type}_terms AS e USING (id) CROSS JOIN ${TABLES[type]} AS r USING (seq)
   WHERE ${[ON_SHELVES, ...narrowing].join(' AND ')}`;

/** The sketch of every piece that a search looks at, in blocks. */
export function sketchesOf(store: Store, { type, shelves }: Corpus, filter: Filter): Buffer[] {
  const narrowing = conditions(type, filter);
  const sql = narrowing.length > 0 ? narrowed(type, narrowing) : wholeShelves(type);
  const values = { ...parameters(filter), model: MODEL.name, shelves: JSON.stringify(shelves) };
  return store.all<{ sketches: Buffer | null }>(sql, values).flatMap(({ sketches }) => (sketches ? [sketches] : []));
}

/** Fills the emptied blocks, each in a write of its own. No result depends on it. */
export async function joinSketches(store: Store): Promise<void> {
  for (const type of RECORD_TYPES) {
    const blocks = `${type}_sketch_blocks`;
    for (const { id } of store.all<{ id: number }>(`SELECT rowid AS id FROM ${blocks} WHERE sketches IS NULL`)) {
      store.write([], () => {
        store.run(`UPDATE ${blocks} AS block SET sketches = (${joinedRows(type)}) WHERE rowid = ?`, id);
        store.run(`DELETE FROM ${blocks} WHERE rowid = ? AND sketches IS NULL`, id);
      });
      await breathe();
    }
  }
}
