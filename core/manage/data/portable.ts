import type { SqlValue, Store } from '../../base/store/store.ts';
import type { Settings } from '../../contract/settings.ts';

export type Row = Record<string, string | number | null>;

/** The first line of an export. A later release that changes a portable table must go on reading this format. */
export const EXPORT_HEADER = { mio: 'export', format: 1 } as const;

/** The tables that mean the same on any machine, in the order in which they can be inserted. */
export const RECORD_TABLES: readonly string[] = [
  'notes',
  'turns',
  'sayings',
  'studied_turns',
  'dismissed_fixes',
  'traces',
  'subscriptions',
  'digested_events',
  'reuses',
  'registered_agents',
  'ideas',
  'legacy_records',
  'legacy_project_names',
  'legacy_imported_ids',
];

export const EXPORTED_TABLES = ['projects', 'project_roots', 'settings', ...RECORD_TABLES];

/** Not write-back, which must be turned on in plain sight, nor the state of one machine's app. */
export const PORTABLE_SETTINGS = [
  'historyDays',
  'turnRetentionDays',
  'paused',
  'observing',
  'excludedHosts',
  'silentHosts',
  'logRetentionDays',
  'commands',
  'denyPatterns',
  'mutedEvents',
  'quietHours',
  'language',
  'theme',
] as const satisfies (keyof Settings)[];

/** Fixes are learned from turns in the order in which they happened. */
const ORDER: Partial<Record<string, string>> = {
  turns: 'ORDER BY started_at',
  projects: 'ORDER BY merged_into IS NOT NULL',
};

/** Without `seq`, which is one store's own. The connection can write nothing until they are read or given up. */
export function* rowsOf(
  store: Store,
  table: string,
  clause = ORDER[table] ?? '',
  ...values: SqlValue[]
): Generator<Row> {
  const select = store.db.prepare<SqlValue[], Row>(`SELECT * FROM ${table} ${clause}`);
  for (const { seq: _, ...row } of select.iterate(...values)) yield row;
}

export function* portableRows(store: Store): Generator<{ table: string; row: Row }> {
  for (const table of EXPORTED_TABLES) {
    for (const row of rowsOf(store, table)) {
      if (table !== 'settings' || PORTABLE_SETTINGS.some((name) => name === row.name)) yield { table, row };
    }
  }
}

/** The other ids of a note. */
export const twinsIn = (row: Row): string[] => JSON.parse(String(row.twins ?? '[]'));

/** A restore takes such a turn back, and leaves those that were read on this machine. */
export function markImported(store: Store, turnId: string): void {
  store.insertNew('imported_turns', { id: turnId });
}

/** The columns that order a row's versions, the weightiest first. Counts decide, which no clock can upset. */
const VERSION_COLUMNS = {
  turns: ['revision', 'tool_calls', 'answer', 'updated_at'],
  sayings: ['decisions', 'revision', 'dismissed', 'rule_id', 'worded'],
  dismissed_fixes: ['decisions', 'pitfall_id'],
};

type VersionedTable = keyof typeof VERSION_COLUMNS;

const versionOf = (table: VersionedTable, spell = (column: string) => column) =>
  `(${VERSION_COLUMNS[table].map((column) => `coalesce(${spell(column)}, 0)`)})`;

const isLater = (table: VersionedTable) =>
  `${versionOf(table, (column) => `excluded.${column}`)} > ${versionOf(table)}`;

/** Above 0 when the stored row is a later version than `row`, and undefined when there is none. */
export function compareStored(store: Store, table: VersionedTable, row: Row): number | undefined {
  const [stored, given] = [versionOf(table), versionOf(table, (column) => `@${column}`)];
  const values = Object.fromEntries(VERSION_COLUMNS[table].map((column) => [column, row[column] ?? null]));
  const sql = `SELECT (${stored} > ${given}) - (${stored} < ${given}) AS lead FROM ${table} WHERE id = @id`;
  return store.get<{ lead: number }>(sql, { ...values, id: String(row.id) })?.lead;
}

/** For the tables whose rows change: when an arriving row, `excluded`, is a later version of the stored one. */
const IS_LATER_VERSION: Partial<Record<string, string>> = {
  notes: 'excluded.updated_at > updated_at',
  turns: 'excluded.updated_at > updated_at',
  sayings: isLater('sayings'),
  dismissed_fixes: isLater('dismissed_fixes'),
  studied_turns: 'excluded.messages > messages',
  subscriptions: 'excluded.updated_at > updated_at',
  registered_agents: 'excluded.last_seen_at > last_seen_at',
  reuses: `max(coalesce(excluded.confirmed_at, 0), coalesce(excluded.dismissed_at, 0))
    > max(coalesce(confirmed_at, 0), coalesce(dismissed_at, 0))`,
};

function laterVersion(table: string, row: Row): string | undefined {
  return table === 'turns' && 'revision' in row ? isLater(table) : IS_LATER_VERSION[table];
}

function upsertOf(table: string, row: Row, mode?: 'replace'): string {
  const names = Object.keys(row);
  const replaces = mode === 'replace' ? 'true' : laterVersion(table, row);
  const update = `UPDATE SET ${names.map((name) => `"${name}" = excluded."${name}"`)} WHERE ${replaces}`;
  return `INSERT INTO ${table} (${names.map((name) => `"${name}"`)}) VALUES (${names.map(() => '?')})
    ON CONFLICT DO ${replaces ? update : 'NOTHING'}`;
}

/** Rows come table by table, so the statement seldom changes. */
let lastUpsert = { shape: '', sql: '' };

/** Returns whether the row went in. It replaces an earlier version of itself, or if told to, any. */
export function insertRow(store: Store, table: string, row: Row, mode?: 'replace'): boolean {
  const shape = `${table} ${mode} ${Object.keys(row)}`;
  if (shape !== lastUpsert.shape) lastUpsert = { shape, sql: upsertOf(table, row, mode) };
  const wentIn = store.run(lastUpsert.sql, ...Object.values(row)).changes > 0;
  // A trigger takes a change that leaves the revision as it is for one made here.
  if (wentIn && 'revision' in row)
    store.run(`UPDATE ${table} SET revision = @revision WHERE id = @id AND revision != @revision`, row);
  return wentIn;
}
