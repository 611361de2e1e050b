import type { RecordType } from '../contract/memory.ts';
import type { Store } from '../store/store.ts';
import { shelfOf } from './entries.ts';
import { conditions, type Filter, parameters, searchedTypes, TABLES } from './filter.ts';
import type { Form } from './query.ts';

/** The records of one type that a search looks at. */
export interface Corpus {
  type: RecordType;
  records: number;
  averageLength: number;
  /** Ends a full-text expression, to confine it to this corpus. */
  confinement: string;
}

/** The entries that match, newest first. */
export interface Postings {
  ids: number[];
  /** How many there are; an estimate when `ids` stopped at the limit. */
  count: number;
  complete: boolean;
}

interface Shelf {
  type: RecordType;
  shelf: string;
  records: number;
  length: number;
}

const sum = (shelves: Shelf[], field: 'records' | 'length') => shelves.reduce((all, shelf) => all + shelf[field], 0);

export function corporaOf(store: Store, filter: Filter): Corpus[] {
  const { projectId, scope, archived } = filter;
  // Records stay on the shelf of the project they were indexed in, so a merge has nothing to rewrite.
  const projects = store.all<{ id: string }>(
    'SELECT id FROM projects WHERE @projectId IS NULL OR @projectId IN (id, merged_into)',
    { projectId },
  );
  const own = scope === 'global' ? [] : projects.map(({ id }) => shelfOf(id, archived));
  const shelves = store.all<Shelf>('SELECT * FROM search_totals WHERE records > 0');
  return searchedTypes(filter).flatMap((type) => {
    const withoutProject = scope !== 'project' && (type === 'note' || projectId === null);
    const wanted = new Set(withoutProject ? [...own, shelfOf(null, archived)] : own);
    const inside = shelves.filter((shelf) => shelf.type === type && wanted.has(shelf.shelf));
    const outside = shelves.filter((shelf) => shelf.type === type && !wanted.has(shelf.shelf));
    const records = sum(inside, 'records');
    if (records === 0) return [];
    const [operator, named] = records <= sum(outside, 'records') ? ['AND', inside] : ['NOT', outside];
    const confinement = named.length > 0 ? ` ${operator} (${named.map(({ shelf }) => `"${shelf}"`).join(' OR ')})` : '';
    return [{ type, records, averageLength: sum(inside, 'length') / records || 1, confinement }];
  });
}

function expression({ terms, prefix }: Form): string {
  return `(${[...terms.map((term) => `"${term}"`), ...(prefix ? [`"${prefix}"*`] : [])].join(' OR ')})`;
}

/** The entries that have all of these forms. */
export function lookUp(store: Store, corpus: Corpus, forms: Form[], limit: number, filter?: Filter): Postings {
  const { type } = corpus;
  const narrowing = filter ? conditions(type, filter) : [];
  const joins = `CROSS JOIN ${type}_terms AS e ON e.id = i.rowid CROSS JOIN ${TABLES[type]} AS r USING (seq)`;
  // One JSON text crosses into JavaScript several times faster than thousands of rows. With "+ 0" SQLite keeps its
  // plan, where a bare parameter would have it compile the statement again on every call.
  const found = store.get<{ ids: string }>(
    `SELECT json_group_array(id) AS ids FROM (
       SELECT i.rowid AS id FROM ${type}_index AS i ${narrowing.length > 0 ? joins : ''}
       WHERE ${[`${type}_index MATCH @match`, ...narrowing].join(' AND ')} ORDER BY i.rowid DESC LIMIT @limit + 0)`,
    {
      ...(filter && parameters(filter)),
      match: `(${forms.map(expression).join(' AND ')})${corpus.confinement}`,
      limit,
    },
  );
  const ids: number[] = JSON.parse(found?.ids ?? '[]');
  if (ids.length < limit) return { ids, count: ids.length, complete: true };
  const [newest = 0, oldest = 0] = [ids[0], ids.at(-1)];
  const first = store.get<{ id: number }>(`SELECT min(id) AS id FROM ${type}_terms`)?.id ?? 0;
  return { ids, count: Math.min(corpus.records, (limit * (newest - first)) / (newest - oldest || 1)), complete: false };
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
