import type { Store } from '../../base/store/store.ts';
import type { RecordType } from '../../contract/memory.ts';
import { shelfOf } from './entries.ts';
import { type Filter, searchedTypes, TABLES, TIME_COLUMNS } from './filter.ts';

/** The records of one type that a search looks at. */
export interface Corpus {
  type: RecordType;
  records: number;
  averageLength: number;
  /** Ends a full-text expression, to confine it to this corpus. */
  confinement: string;
  shelves: string[];
  /** No id of its entries lies outside these. */
  ids: { first: number; last: number };
}

interface Shelf {
  type: RecordType;
  shelf: string;
  records: number;
  length: number;
}

const ANY_ID = { first: 0, last: Number.MAX_SAFE_INTEGER - 1 };
/** Among more records than this, a lookup soon has enough wherever it starts. */
const SHORT_PERIOD = 5000;

const sum = (shelves: Shelf[], field: 'records' | 'length') => shelves.reduce((all, shelf) => all + shelf[field], 0);

/** Entries are mostly made in order of time, so a lookup need not fetch the records far from a period to leave them out. */
export function inPeriodOf(store: Store, corpus: Omit<Corpus, 'ids'>, { since, until }: Filter): Corpus {
  if (since === undefined && until === undefined) return { ...corpus, ids: ANY_ID };
  const { type } = corpus;
  const ids = store.get<Corpus['ids']>(
    `SELECT ifnull(min(id), 0) AS first, ifnull(max(id), 0) AS last FROM (
       SELECT e.id FROM ${TABLES[type]} CROSS JOIN ${type}_terms AS e USING (seq)
       WHERE ${TIME_COLUMNS[type]} BETWEEN ? AND ? LIMIT ${SHORT_PERIOD}) HAVING count(*) < ${SHORT_PERIOD}`,
    since ?? Number.MIN_SAFE_INTEGER,
    until ?? Number.MAX_SAFE_INTEGER,
  );
  return { ...corpus, ids: ids ?? ANY_ID };
}

export function corporaOf(store: Store, filter: Filter): Corpus[] {
  const { projectId, around = [], scope, archived } = filter;
  // Records stay on the shelf of the project they were indexed in, so a merge has nothing to rewrite.
  const shelvesOf = (projectId: string | null) =>
    store
      .all<{ id: string }>('SELECT id FROM projects WHERE @projectId IS NULL OR @projectId IN (id, merged_into)', {
        projectId,
      })
      .map(({ id }) => shelfOf(id, archived));
  const [own, outer] = scope === 'global' ? [[], []] : [shelvesOf(projectId), around.flatMap(shelvesOf)];
  const shelves = store.all<Shelf>('SELECT * FROM search_totals WHERE records > 0');
  return searchedTypes(filter).flatMap((type) => {
    const withoutProject = scope !== 'project' && (type === 'note' || projectId === null);
    const wanted = new Set(withoutProject ? [...own, shelfOf(null, archived)] : own);
    for (const shelf of type === 'note' ? outer : []) wanted.add(shelf);
    const inside = shelves.filter((shelf) => shelf.type === type && wanted.has(shelf.shelf));
    const outside = shelves.filter((shelf) => shelf.type === type && !wanted.has(shelf.shelf));
    const records = sum(inside, 'records');
    if (records === 0) return [];
    const [operator, named] = records <= sum(outside, 'records') ? ['AND', inside] : ['NOT', outside];
    const confinement = named.length > 0 ? ` ${operator} (${named.map(({ shelf }) => `"${shelf}"`).join(' OR ')})` : '';
    const averageLength = sum(inside, 'length') / records || 1;
    const corpus = { type, records, averageLength, confinement, shelves: inside.map(({ shelf }) => shelf) };
    return [inPeriodOf(store, corpus, filter)];
  });
}
