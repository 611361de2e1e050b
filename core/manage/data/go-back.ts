// Takes a sound store back to a backup by changing only the rows that differ, so that agents can go on writing.

import { hash } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { keptOut, takeKeptOut } from '../../base/kept-out/snapshot.ts';
import { redoMerges, regroupRows, revertProjects } from '../../base/projects/revert.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { GIVE_WAY_MS, takeKnock } from '../../base/store/write-lock.ts';
import { tombstoneBytes } from '../../base/tombstones/tombstones.ts';
import { unindexNote } from '../../memory/notes/indexing.ts';
import { eraseTurns } from '../../memory/observer/erase-turns.ts';
import { reshelveTurn } from '../../memory/observer/turn-indexing.ts';
import { dropStraySayings } from '../../memory/rules/forget.ts';
import { hearAllAgain } from '../../memory/rules/hear.ts';
import { ERASED_TOPICS, erase, erasingAll, markUnfinished } from './erase.ts';
import { redactedRow } from './export-line.ts';
import type { Steps } from './give-way.ts';
import { createMerger, type Merger } from './merge-rows.ts';
import { markImported, RECORD_TABLES, type Row, rowsOf } from './portable.ts';

/** A restore is one transaction, unless it has taken this long and another writer is waiting. */
const PATIENCE_MS = 40;

/** Turns are what happened, so there is nothing to take back of those that this machine has read since. */
const REVERTED_TABLES = RECORD_TABLES.filter((table) => table !== 'turns');

/** By table, and then by the JSON of a row's key: the hash of the row. */
export type Snapshot = Map<string, Map<string, string>>;

const hashOf = (row: Row | undefined) => row && hash('sha256', JSON.stringify(row), 'base64');
const isSame = (store: Store, table: string) =>
  store
    .keyOf(table)
    .map((name) => `${name} = ?`)
    .join(' AND ');

function rowAt(store: Store, table: string, key: string): Row | undefined {
  const [row] = rowsOf(store, table, `WHERE ${isSame(store, table)}`, ...JSON.parse(key));
  return row;
}

export function takeSnapshot(store: Store): Snapshot {
  return new Map(
    REVERTED_TABLES.map((table) => {
      const key = store.keyOf(table);
      const hashes = new Map<string, string>();
      for (const row of rowsOf(store, table))
        hashes.set(JSON.stringify(key.map((name) => row[name])), `${hashOf(row)}`);
      return [table, hashes];
    }),
  );
}

function differing(before: Snapshot, wanted: Snapshot): { table: string; key: string }[] {
  return REVERTED_TABLES.flatMap((table) => {
    const [ours, theirs] = [before.get(table), wanted.get(table)];
    const keys = [...new Set([...(ours?.keys() ?? []), ...(theirs?.keys() ?? [])])];
    return keys.filter((key) => ours?.get(key) !== theirs?.get(key)).map((key) => ({ table, key }));
  });
}

/** Answers whether it deleted the row. */
function revertRow(mio: Mio, backup: Mio, merge: Merger['merge'], table: string, key: string): boolean {
  const wanted = rowAt(backup.store, table, key);
  if (wanted) {
    merge(table, wanted, { mode: 'replace' });
    return false;
  }
  const values: string[] = JSON.parse(key);
  if (table === 'notes') unindexNote(mio, String(values[0]));
  mio.store.run(`DELETE FROM ${table} WHERE ${isSame(mio.store, table)}`, ...values);
  return true;
}

/** An imported turn may be in this machine's transcripts too, from where the backup's positions have it read again. */
function rewindBookmarks(store: Store, backup: Store): void {
  const keyOf = ({ host, path, part }: Row) => JSON.stringify([host, path, part]);
  const skipped = new Map([...rowsOf(store, 'transcripts')].map((row) => [keyOf(row), row.skipped_by]));
  store.write('bookmarks', () => store.run('DELETE FROM transcripts'));
  for (const row of rowsOf(backup, 'transcripts')) {
    store.insertNew('transcripts', { ...row, skipped_by: row.skipped_by ?? skipped.get(keyOf(row)) ?? null });
  }
}

/** In one step, since a restore that is run again could no longer tell what had been merged. */
function revertMerges(mio: Mio, backup: Store, merge: Merger['merge']): void {
  const kept = keptOut(mio);
  const splits = revertProjects(mio, backup);
  for (const table of ['projects', 'project_roots']) for (const row of rowsOf(backup, table)) merge(table, row);
  // What kept a merged project out holds for both halves.
  if (splits.size > 0) takeKeptOut(mio, kept);
  for (const id of regroupRows(mio, backup, splits, REVERTED_TABLES)) reshelveTurn(mio, id);
}

function* steps(mio: Mio, backup: Mio, before: Snapshot, changes: ReturnType<typeof differing>): Steps {
  const { store } = mio;
  const { merge } = createMerger(mio);
  yield revertMerges(mio, backup.store, merge);

  let hasDeleted = false;
  for (const { table, key } of changes) {
    const wasWrittenMeanwhile = hashOf(rowAt(store, table, key)) !== before.get(table)?.get(key);
    if (!wasWrittenMeanwhile && revertRow(mio, backup, merge, table, key)) hasDeleted = true;
    yield;
  }
  // A note that came back goes again at the next reading, if its file no longer says it.
  for (const row of rowsOf(backup.store, 'followed_facts')) store.insertNew('followed_facts', row);

  const ids = (from: Store, sql: string) => from.all<{ id: string }>(sql).map(({ id }) => id);
  const has = (within: Store, table: string, id: string) => within.get(`SELECT 1 FROM ${table} WHERE id = ?`, id);
  // Fixes are learned from turns in the order in which they happened.
  for (const id of ids(backup.store, 'SELECT id FROM turns ORDER BY started_at')) {
    const row = has(store, 'turns', id) ? undefined : rowAt(backup.store, 'turns', JSON.stringify([id]));
    // A backup from elsewhere may be older than the present rules of redaction.
    if (row && merge('turns', redactedRow(row)) && has(backup.store, 'imported_turns', id)) markImported(store, id);
    yield;
  }
  const imported: string[] = [];
  for (const id of ids(store, 'SELECT id FROM imported_turns')) {
    if (!has(backup.store, 'turns', id)) imported.push(id);
    yield;
  }
  let left = imported.length;
  yield* erasingAll(store, 'turns', imported, (some) => {
    eraseTurns(mio, some);
    left -= some.length;
    // Together with the last of them, after which a restore that is run again finds none.
    if (left === 0) rewindBookmarks(store, backup.store);
  });
  yield redoMerges(mio, backup.store);
  if (dropStraySayings(mio)) hasDeleted = true;
  yield hearAllAgain(store);
  if (hasDeleted || imported.length > 0) markUnfinished(store);
}

/** What was written since the snapshot `before` stays, and so does all that is not memory. */
export async function goBack(mio: Mio, backup: Mio, before: Snapshot): Promise<void> {
  const { store } = mio;
  const work = steps(mio, backup, before, differing(before, takeSnapshot(backup.store)));
  let forgotten: number | undefined;
  for (;;) {
    const isDone = store.write(ERASED_TOPICS, () => {
      // Inside the transaction, so that nothing comes back that was forgotten meanwhile.
      if (tombstoneBytes(mio.machine) !== forgotten) erase(backup, 'copy');
      forgotten = tombstoneBytes(mio.machine);
      // The next sync then reads the remote whole, and brings back what other machines have.
      store.run('UPDATE sync_state SET terms = NULL');
      const deadline = performance.now() + PATIENCE_MS;
      while (!work.next().done) if (performance.now() > deadline && takeKnock(store.db)) return false;
      return true;
    });
    if (isDone) return;
    await setTimeout(GIVE_WAY_MS);
  }
}
