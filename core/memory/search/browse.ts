import type { Store } from '../../base/store/store.ts';
import type { RecordType } from '../../contract/memory.ts';
import { conditions, type Filter, parameters, searchedTypes, TABLES, TIME_COLUMNS } from '../index/filter.ts';
import type { Hit } from './rank.ts';

const TEXT = { note: 'content', turn: 'prompt || answer', fix: 'command || error' } as const;
/** No index serves a literal search, so it looks at only this many of the newest records of each type. */
const LITERAL_DEPTH = 5000;

/** Each can be read in order from an index, which one condition with OR could not. */
function places(type: RecordType, { projectId, around, scope }: Filter): string[] {
  const global = 'r.project_id IS NULL';
  if (scope === 'global') return [global];
  if (projectId === null) return [scope === 'project' ? '+r.project_id IS NOT NULL' : 'true'];
  const own = 'r.project_id = @projectId';
  if (type !== 'note') return [own];
  const outer = around?.length ? ['r.project_id IN (SELECT value FROM json_each(@around))'] : [];
  return [own, ...outer, ...(scope === 'project' ? [] : [global])];
}

/** For each type and place, the SQL from the table's name on. */
function listings(filter: Filter): { type: RecordType; rows: string }[] {
  return searchedTypes(filter).flatMap((type) => {
    const archiving = type === 'note' ? [`r.archived_at IS ${filter.archived ? 'NOT' : ''} NULL`] : [];
    return places(type, filter).map((place) => ({
      type,
      rows: `${TABLES[type]} AS r WHERE ${[place, ...archiving, ...conditions(type, filter)].join(' AND ')}`,
    }));
  });
}

const valuesOf = (filter: Filter) => ({ ...parameters(filter), around: JSON.stringify(filter.around ?? []) });

export function countRecords(store: Store, filter: Filter): number {
  const count = (rows: string) =>
    store.get<{ count: number }>(`SELECT count(*) AS count FROM ${rows}`, valuesOf(filter));
  return listings(filter).reduce((sum, { rows }) => sum + (count(rows)?.count ?? 0), 0);
}

/** The newest records; with `literal`, those that contain that text. */
export function browse(store: Store, filter: Filter, limit: number, literal = ''): Hit[] {
  const hits = listings(filter).flatMap(({ type, rows }) => {
    const newest = `SELECT '${type}' AS type, seq, ${TIME_COLUMNS[type]} AS time, 0 AS score
      ${literal && `, instr(lower(${TEXT[type]}), lower(@literal)) AS found`}
      FROM ${rows} ORDER BY time DESC, seq DESC`;
    const sql = literal ? `SELECT * FROM (${newest} LIMIT ${LITERAL_DEPTH}) WHERE found` : newest;
    return store.all<Hit>(`${sql} LIMIT @limit`, { ...valuesOf(filter), limit, literal });
  });
  return hits
    .sort((left, right) => right.time - left.time || left.type.localeCompare(right.type) || right.seq - left.seq)
    .slice(0, limit);
}
