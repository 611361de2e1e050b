// Asking the full-text index which entries have a term.

import type { Store } from '../../base/store/store.ts';
import type { RecordType } from '../../contract/memory.ts';
import type { Corpus } from './corpus.ts';
import { conditions, type Filter, parameters, TABLES } from './filter.ts';
import type { Form } from './query.ts';

/** The entries that match, newest first. */
export interface Postings {
  ids: number[];
  /** How many there are; an estimate when `ids` stopped at the limit. */
  count: number;
  complete: boolean;
}

function expression({ terms, prefix }: Form): string {
  return `(${[...terms.map((term) => `"${term}"`), ...(prefix ? [`"${prefix}"*`] : [])].join(' OR ')})`;
}

/** Whether any entry of this type, in any project, has one of these forms. Much cheaper than `lookUp`. */
export function anyHas(store: Store, type: RecordType, forms: Form[]): boolean {
  const match = forms.map(expression).join(' OR ');
  return store.get(`SELECT 1 FROM ${type}_index WHERE ${type}_index MATCH ? LIMIT 1`, match) !== undefined;
}

/** The entries that have all of these forms, and an id below `before`. */
export function lookUp(
  store: Store,
  corpus: Corpus,
  forms: Form[],
  limit: number,
  filter?: Filter,
  before = Number.MAX_SAFE_INTEGER,
): Postings {
  const { type } = corpus;
  const narrowing = filter ? conditions(type, filter) : [];
  const joins = `CROSS JOIN ${type}_terms AS e ON e.id = i.rowid CROSS JOIN ${TABLES[type]} AS r USING (seq)`;
  // One JSON text crosses into JavaScript several times faster than thousands of rows. With "+ 0" SQLite keeps its
  // plan, where a bare parameter would have it compile the statement again on every call.
  const found = store.get<{ ids: string }>(
    `SELECT json_group_array(id) AS ids FROM (
       SELECT i.rowid AS id FROM ${type}_index AS i ${narrowing.length > 0 ? joins : ''}
       WHERE ${[`${type}_index MATCH @match`, 'i.rowid >= @first AND i.rowid < @before', ...narrowing].join(' AND ')} ORDER BY i.rowid DESC LIMIT @limit + 0)`,
    {
      ...(filter && parameters(filter)),
      match: `(${forms.map(expression).join(' AND ')})${corpus.confinement}`,
      limit,
      // FTS5 narrows its scan only for an integer, and a JavaScript number binds as a float.
      before: BigInt(Math.min(before, corpus.ids.last + 1)),
      first: BigInt(corpus.ids.first),
    },
  );
  const ids: number[] = JSON.parse(found?.ids ?? '[]');
  if (ids.length < limit) return { ids, count: ids.length, complete: true };
  const [newest = 0, oldest = 0] = [ids[0], ids.at(-1)];
  const first = store.get<{ id: number }>(`SELECT min(id) AS id FROM ${type}_terms`)?.id ?? 0;
  return { ids, count: Math.min(corpus.records, (limit * (newest - first)) / (newest - oldest || 1)), complete: false };
}

/** False only for an entry that surely lacks the form. */
export function mayContain(postings: Postings, id: number): boolean {
  return contains(postings, id) || (!postings.complete && id < (postings.ids.at(-1) ?? 0));
}

export function contains({ ids }: Postings, id: number): boolean {
  let low = 0;
  let high = ids.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ids[middle] ?? 0) > id) low = middle + 1;
    else high = middle;
  }
  return ids[low] === id;
}
