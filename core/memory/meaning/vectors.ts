import type { Store } from '../../base/store/store.ts';
import { RECORD_TYPES, type RecordType } from '../../contract/memory.ts';
import type { Corpus } from '../index/corpus.ts';
import { conditions, type Filter, parameters, TABLES } from '../index/filter.ts';
import { MODEL } from '../model/files.ts';
import type { Vector } from '../model/vector.ts';
import { closestSketches, likenesses, pack } from './packing.ts';

/** Signs alone rank roughly, so this many entries are compared in full. */
const SHORTLIST = 200;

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

/** The entries with a piece that seems close to `query`. It reads every sketch of the corpus, and no vector. */
function shortlist(store: Store, corpus: Corpus, filter: Filter, query: Vector, count: number): number[] {
  const { type, shelves } = corpus;
  const narrowing = conditions(type, filter);
  const joins = `CROSS JOIN ${type}_terms AS e USING (id) CROSS JOIN ${TABLES[type]} AS r USING (seq)`;
  const found = store.get<{ sketches: Buffer | null }>(
    `SELECT CAST(group_concat(sketches, '') AS BLOB) AS sketches
     FROM ${type}_vectors AS v INDEXED BY ${type}_sketches ${narrowing.length > 0 ? joins : ''}
     WHERE ${['v.model = @model', 'v.shelf IN (SELECT value FROM json_each(@shelves))', ...narrowing].join(' AND ')}`,
    { ...parameters(filter), model: MODEL.name, shelves: JSON.stringify(shelves) },
  );
  return found?.sketches ? closestSketches(query, found.sketches, count) : [];
}

/** For each of these entries that has been embedded, how like `query` its pieces are. */
export function likenessOf(
  store: Store,
  type: RecordType,
  ids: number[],
  query: Vector,
): Map<number, (number | undefined)[]> {
  const rows = store.all<{ id: number; vectors: Buffer }>(
    `SELECT v.id, vectors FROM json_each(?) AS wanted CROSS JOIN ${type}_vectors AS v ON v.id = wanted.value
     WHERE model = ?`,
    JSON.stringify(ids),
    MODEL.name,
  );
  return new Map(rows.map(({ id, vectors }) => [id, likenesses(query, vectors)]));
}

/** The entries with the pieces that are most like `query`, the closest first. */
export function closestEntries(store: Store, corpus: Corpus, filter: Filter, query: Vector, count: number) {
  const likenesses = likenessOf(store, corpus.type, shortlist(store, corpus, filter, query, SHORTLIST), query);
  return [...likenesses]
    .map(([id, pieces]) => ({ id, pieces, likeness: Math.max(...pieces.map((likeness = 0) => likeness)) }))
    .sort((left, right) => right.likeness - left.likeness)
    .slice(0, count);
}
