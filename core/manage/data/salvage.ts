// Damage is mostly confined to a few pages, and the rest of the file is newer than any backup.
import Database from 'better-sqlite3';
import type { Mio } from '../../base/store/mio.ts';
import { codeOf } from '../../contract/errors.ts';
import { eraseAgainFrom, RECORD_TOPICS } from './erase.ts';
import { createMerger } from './merge-rows.ts';
import { RECORD_TABLES, type Row } from './portable.ts';

/** What is running, waiting or set up on this machine, of which a backup has only an outdated picture. */
const MACHINE_TABLES = [
  'settings',
  'written_back',
  'moved_transcripts',
  'followed_facts',
  'host_homes',
  'host_executables',
  'host_installs',
  'host_files',
  'host_sightings',
  'jobs',
  'stacks',
  'command_requests',
  'watches',
  'watch_requests',
  'events',
  'episodes',
  'event_receipts',
  'agent_sessions',
  'session_edits',
  'inbox_cursor',
  'inbox',
  'wakes',
  'loops',
  'goals',
  'handoffs',
];

function attempt({ log }: Mio, what: string, work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof SyntaxError || /^(SQLITE_(?!FULL)|invalid_input)/.test(codeOf(error) ?? ''))) throw error;
    log.error(`Could not take ${what} from the damaged database`, error);
  }
}

function withDamaged(into: Mio, path: string, work: (rowsOf: (table: string) => Iterable<Row>) => void): void {
  attempt(into, 'anything', () => {
    const damaged = new Database(path, { readonly: true, fileMustExist: true });
    try {
      const version = (db: Database.Database) => db.pragma('user_version', { simple: true });
      if (version(damaged) !== version(into.store.db)) return;
      work((table) => {
        const columns = into.store.columns(table).filter((name) => name !== 'seq');
        const order = table === 'projects' ? 'ORDER BY merged_into IS NOT NULL' : '';
        return damaged
          .prepare<[], Row>(`SELECT ${columns.map((name) => `"${name}"`)} FROM ${table} ${order}`)
          .iterate();
      });
    } finally {
      damaged.close();
    }
  });
}

/** Replaces the backup's copy of each machine table that can be read whole. Before the backup is put in place. */
export function salvageMachine(backup: Mio, path: string): void {
  const { store } = backup;
  // A table may be readable though the one that it refers to is not.
  store.db.pragma('foreign_keys = OFF');
  withDamaged(backup, path, (rowsOf) => {
    for (const table of ['projects', 'project_roots', ...MACHINE_TABLES]) {
      attempt(backup, table, () =>
        store.write([], () => {
          if (MACHINE_TABLES.includes(table)) store.run(`DELETE FROM ${table}`);
          for (const row of rowsOf(table)) store.insertNew(table, row);
        }),
      );
    }
  });
}

/** Adds the records that can be read and are newer. Afterwards, since agents can write to the old file until then. */
export function salvageRecords(mio: Mio, path: string): void {
  const { store } = mio;
  withDamaged(mio, path, (rowsOf) => {
    const { merge } = createMerger(mio);
    for (const table of ['projects', 'project_roots', ...RECORD_TABLES]) {
      store.write(RECORD_TOPICS, () => {
        attempt(mio, `all of ${table}`, () => {
          for (const row of rowsOf(table)) attempt(mio, `a row of ${table}`, () => merge(table, row));
        });
      });
    }
    // The damage may have cut a forgetting short.
    eraseAgainFrom(store);
    for (const { erased_bytes, erased_hash } of [...rowsOf('forgetting')]) {
      eraseAgainFrom(store, { bytes: Number(erased_bytes), hash: String(erased_hash) });
    }
  });
}
