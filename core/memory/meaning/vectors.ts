import type { Store } from '../../base/store/store.ts';
import type { RecordType } from '../../contract/memory.ts';
import { RECORD_TYPES } from '../../contract/record-types.ts';
import { MODEL } from '../model/files.ts';
import type { Vector } from '../model/vector.ts';
import { pack } from './packing.ts';

/** Inside `Store.write`. `id` is that of the record's entry in the word index. */
export function putVectors(store: Store, type: RecordType, id: number, pieces: (Vector | undefined)[]): void {
  store.run(
    `REPLACE INTO ${type}_vectors SELECT id, @model, shelf, @sketches, @vectors FROM ${type}_terms WHERE id = @id`,
    { id, model: MODEL.name, ...pack(id, pieces) },
  );
}

export function dropVectors(store: Store): void {
  store.write('model', () => {
    for (const type of RECORD_TYPES) {
      store.run(`DELETE FROM ${type}_vectors`);
      store.run(`DELETE FROM ${type}_sketch_blocks`);
    }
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

/** Empty until the entry has been embedded. */
export function packedVectorsOf(store: Store, type: RecordType, id: number): Buffer {
  const sql = `SELECT vectors FROM ${type}_vectors WHERE id = ? AND model = ?`;
  return store.get<{ vectors: Buffer }>(sql, id, MODEL.name)?.vectors ?? Buffer.alloc(0);
}
