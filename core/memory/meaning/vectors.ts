import type { Store } from '../../base/store/store.ts';
import type { RecordType } from '../../contract/memory.ts';
import { RECORD_TYPES } from '../../contract/record-types.ts';
import type { Corpus } from '../index/corpus.ts';
import { conditions, type Filter, parameters, TABLES } from '../index/filter.ts';
import { MODEL } from '../model/files.ts';
import type { Vector } from '../model/vector.ts';
import { pack, unpack } from './packing.ts';

/** Inside `Store.write`. `id` is that of the record's entry in the word index. */
export function putVectors(store: Store, type: RecordType, id: number, pieces: (Vector | undefined)[]): void {
  store.run(
    `REPLACE INTO ${type}_vectors SELECT id, @model, shelf, @sketches, @vectors FROM ${type}_terms WHERE id = @id`,
    { id, model: MODEL.name, ...pack(id, pieces) },
  );
}

export function dropVectors(store: Store): void {
  store.write('model', () => {
    for (const type of RECORD_TYPES) store.run(`DELETE FROM ${type}_vectors`);
  });
}

export function hasVectors(store: Store): boolean {
  return RECORD_TYPES.some((type) => store.get(`SELECT 1 FROM ${type}_vectors WHERE model = ? LIMIT 1`, MODEL.name));
}

export function countEmbedded(store: Store): { records: number; embedded: number } {
  const count = (sql: string, ...values: string[]) => store.get<{ count: number }>(sql, ...values)?.count ?? 0;
  const ofType = (type: RecordType) =>
    count(`SELECT count(*) AS count FROM ${type}_vectors WHERE model = ?`, MODEL.name);
  return {
    records: count('SELECT total(records) AS count FROM search_totals'),
    embedded: RECORD_TYPES.reduce((all, type) => all + ofType(type), 0),
  };
}

/** The sketch of every piece that a search looks at. */
export function sketchesOf(store: Store, { type, shelves }: Corpus, filter: Filter): Buffer {
  const narrowing = conditions(type, filter);
  const joins = `CROSS JOIN ${type}_terms AS e USING (id) CROSS JOIN ${TABLES[type]} AS r USING (seq)`;
  const found = store.get<{ sketches: Buffer | null }>(
    `SELECT CAST(group_concat(sketches, '') AS BLOB) AS sketches
     FROM ${type}_vectors AS v INDEXED BY ${type}_sketches ${narrowing.length > 0 ? joins : ''}
     WHERE ${['v.model = @model', 'v.shelf IN (SELECT value FROM json_each(@shelves))', ...narrowing].join(' AND ')}`,
    { ...parameters(filter), model: MODEL.name, shelves: JSON.stringify(shelves) },
  );
  return found?.sketches ?? Buffer.alloc(0);
}

export function packedVectorsOf(store: Store, type: RecordType, id: number): Buffer {
  const sql = `SELECT vectors FROM ${type}_vectors WHERE id = ? AND model = ?`;
  return store.get<{ vectors: Buffer }>(sql, id, MODEL.name)?.vectors ?? Buffer.alloc(0);
}

/** The vectors of an entry's pieces. Empty until it has been embedded. */
export function vectorsOf(store: Store, type: RecordType, id: number): (Vector | undefined)[] {
  return unpack(packedVectorsOf(store, type, id));
}
