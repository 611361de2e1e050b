import type { Store } from '../../base/store/store.ts';
import type { RecordType } from '../../contract/memory.ts';
import { shelfOf } from './entries.ts';
import { type Filter, searchedTypes } from './filter.ts';

/** The records of one type that a search looks at. */
export interface Corpus {
  type: RecordType;
  records: number;
  averageLength: number;
  /** Ends a full-text expression, to confine it to this corpus. */
  confinement: string;
  shelves: string[];
}

interface Shelf {
  type: RecordType;
  shelf: string;
  records: number;
  length: number;
}

const sum = (shelves: Shelf[], field: 'records' | 'length') => shelves.reduce((all, shelf) => all + shelf[field], 0);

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
    return [{ type, records, averageLength, confinement, shelves: inside.map(({ shelf }) => shelf) }];
  });
}
