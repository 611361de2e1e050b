// What this database has read of the remote, and has yet to send. All of it can be worked out again by reading the
// remote whole, which is the answer to every doubt: a restore, a file that is gone, a sync that was killed.
import type { Store } from '../../base/store/store.ts';
import type { RemoteFile } from './files.ts';
import { TABLES, type Table } from './tables.ts';

export interface State {
  link_id: string;
  /** What decided which records pass, when the remote's were last read. */
  terms: string | null;
  /** How much of the file of tombstones the remote is known to have. */
  forgotten_bytes: number;
  must_sweep: number;
  synced_at: number | null;
  problem: string | null;
}

export const readState = (store: Store): State | undefined => store.get('SELECT * FROM sync_state');

export function updateState(store: Store, changes: Partial<State>): void {
  const assignments = Object.keys(changes).map((column) => `${column} = @${column}`);
  store.write('sync', () => store.run(`UPDATE sync_state SET ${assignments}`, changes));
}

/** With no link, changes are no longer noted. */
export function resetLedger(store: Store, linkId?: string): void {
  store.write('sync', () => {
    for (const table of ['sync_state', 'sync_outbox', 'sync_files', 'sync_tombstones', 'sync_choices', 'sync_machines'])
      store.run(`DELETE FROM ${table}`);
    if (linkId) store.run('INSERT INTO sync_state (link_id) VALUES (?)', linkId);
  });
}

/** After files have gone from the remote, with who knows what in them. */
export function doubtRemote(store: Store): void {
  store.write([], () => {
    store.run('DELETE FROM sync_files');
    store.run('UPDATE sync_tombstones SET doubted = 1');
    store.run('UPDATE sync_choices SET remote_count = 0');
    updateState(store, { terms: null, forgotten_bytes: 0, must_sweep: 1 });
  });
}

export function queueAll(store: Store, table: Table): void {
  store.write([], () => store.run(`INSERT OR IGNORE INTO sync_outbox (kind, id) SELECT '${table}', id FROM ${table}`));
}

/** Queues every record and has every file read again, which takes out of the queue what the remote has. */
export function compareAll(store: Store, terms: string): void {
  for (const table of TABLES) queueAll(store, table);
  store.write([], () => {
    store.run("DELETE FROM sync_files WHERE kind != 'first'");
    updateState(store, { terms });
  });
}

/** Call it inside a write. */
export function unqueue(store: Store, table: Table, id: string): void {
  store.run('DELETE FROM sync_outbox WHERE kind = ? AND id = ?', table, id);
}

/** Leaves the records that have changed again since, which have a new place. Call it inside a write. */
export function unqueuePlaces(store: Store, places: number[]): void {
  store.run('DELETE FROM sync_outbox WHERE place IN (SELECT value FROM json_each(?))', JSON.stringify(places));
}

export function knownFiles(store: Store): Set<string> {
  return new Set(store.all<{ oid: string }>('SELECT oid FROM sync_files').map(({ oid }) => oid));
}

export function markRead(store: Store, { oid, name, kind }: RemoteFile, problem: string | null = null): void {
  store.write([], () => store.run('INSERT OR REPLACE INTO sync_files VALUES (?, ?, ?, ?)', oid, name, kind, problem));
}

/** Call it inside a write. */
export function markRemoved(store: Store, { oid }: RemoteFile): void {
  store.run('DELETE FROM sync_files WHERE oid = ?', oid);
}

export function noteMachine(store: Store, id: string, name: string, writtenAt: number): void {
  const upsert = `INSERT INTO sync_machines VALUES (?, ?, ?)
    ON CONFLICT DO UPDATE SET written_at = max(written_at, excluded.written_at)`;
  store.write([], () => store.run(upsert, id, name, writtenAt));
}
