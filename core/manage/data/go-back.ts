// Takes a sound store back to a backup by changing only the rows that differ, so that agents can go on writing.

import { hash } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { TurnRow } from '../../agents/turns/rows.ts';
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
import { queueForHearing } from '../../memory/rules/hear.ts';
import { ERASED_TOPICS, erase, erasingAll, markUnfinished } from './erase.ts';
import { redactedRow } from './export-line.ts';
import { type Steps, takeSlice } from './give-way.ts';
import { createMerger, type Merger } from './merge-rows.ts';
import { markImported, RECORD_TABLES, type Row, rowsOf } from './portable.ts';

const TURNS_PER_STEP = 200;

/** Turns are what happened, so there is nothing to take back of those that this machine has read since. */
const REVERTED_TABLES = RECORD_TABLES.filter((table) => table !== 'turns');

/** By table, and then by the JSON of a row's key: the hash of the row. */
export type Snapshot = Map<string, Map<string, string>>;

interface Change {
  table: string;
  key: string;
}

const idsOf = (store: Store, sql: string) => store.all<{ id: string }>(sql).map(({ id }) => id);
const has = (store: Store, table: string, id: string) => store.get(`SELECT 1 FROM ${table} WHERE id = ?`, id);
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

function differing(before: Snapshot, wanted: Snapshot): Change[] {
  return REVERTED_TABLES.flatMap((table) => {
    const [ours, theirs] = [before.get(table), wanted.get(table)];
    const keys = [...new Set([...(ours?.keys() ?? []), ...(theirs?.keys() ?? [])])];
    return keys.filter((key) => ours?.get(key) !== theirs?.get(key)).map((key) => ({ table, key }));
  });
}

function revertRow(mio: Mio, backup: Mio, merge: Merger['merge'], table: string, key: string): void {
  const wanted = rowAt(backup.store, table, key);
  if (wanted) {
    merge(table, wanted, { mode: 'replace' });
    return;
  }
  const values: string[] = JSON.parse(key);
  if (table === 'notes') unindexNote(mio, String(values[0]));
  mio.store.run(`DELETE FROM ${table} WHERE ${isSame(mio.store, table)}`, ...values);
  markUnfinished(mio.store);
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

function* revertingRows(mio: Mio, backup: Mio, merge: Merger['merge'], before: Snapshot, changes: Change[]): Steps {
  const { store } = mio;
  for (const { table, key } of changes) {
    const wasWrittenMeanwhile = hashOf(rowAt(store, table, key)) !== before.get(table)?.get(key);
    if (!wasWrittenMeanwhile) revertRow(mio, backup, merge, table, key);
    yield;
  }
  // A note that came back goes again at the next reading, if its file no longer says it.
  for (const row of rowsOf(backup.store, 'followed_facts')) store.insertNew('followed_facts', row);
}

function* returningTurns({ store }: Mio, backup: Store, merge: Merger['merge'], ids: string[]): Steps {
  for (const id of ids) {
    const found = has(store, 'turns', id) ? undefined : backup.get<Row>('SELECT * FROM turns WHERE id = ?', id);
    const { seq: _, ...row } = found ?? {};
    // A backup from elsewhere may be older than the present rules of redaction.
    if (found && merge('turns', redactedRow(row)) && has(backup, 'imported_turns', id)) markImported(store, id);
    yield;
  }
}

function* takingImportsBack(mio: Mio, backup: Store): Steps {
  const { store } = mio;
  const imported: string[] = [];
  for (const id of idsOf(store, 'SELECT id FROM imported_turns')) {
    if (!has(backup, 'turns', id)) imported.push(id);
    yield;
  }
  let left = imported.length;
  yield* erasingAll(store, 'turns', imported, (some) => {
    eraseTurns(mio, some);
    markUnfinished(store);
    left -= some.length;
    // Together with the last of them, after which a restore that is run again finds none.
    if (left === 0) rewindBookmarks(store, backup);
  });
}

/** The sayings have been taken back, and the turns have stayed. */
function* hearingAgain(store: Store): Steps {
  const sql = `SELECT seq, id, started_at FROM turns WHERE seq > ? AND agent_id IS NULL ORDER BY seq LIMIT ${TURNS_PER_STEP}`;
  for (let after: number | undefined = 0; after !== undefined; ) {
    const turns: Pick<TurnRow, 'seq' | 'id' | 'started_at'>[] = store.all(sql, after);
    for (const { id, started_at } of turns) queueForHearing(store, id, started_at);
    after = turns.at(-1)?.seq;
    yield;
  }
}

/** Compares the two databases at once, since that needs no lock. */
function goingBack(mio: Mio, backup: Mio, before: Snapshot): Steps {
  const { store } = mio;
  const changes = differing(before, takeSnapshot(backup.store));
  // Fixes are learned from turns in the order in which they happened.
  const turns = idsOf(backup.store, 'SELECT id FROM turns ORDER BY started_at');
  function* steps(): Steps {
    const { merge } = createMerger(mio);
    yield revertMerges(mio, backup.store, merge);
    yield* revertingRows(mio, backup, merge, before, changes);
    yield* returningTurns(mio, backup.store, merge, turns);
    yield* takingImportsBack(mio, backup.store);
    yield redoMerges(mio, backup.store);
    if (dropStraySayings(mio)) markUnfinished(store);
    yield* hearingAgain(store);
  }
  return steps();
}

/**
 * What was written since the snapshot `before` stays, and so does all that is not memory. It is one transaction, unless
 * it takes long and another writer is waiting.
 */
export async function goBack(mio: Mio, backup: Mio, before: Snapshot): Promise<void> {
  const { store } = mio;
  const steps = goingBack(mio, backup, before);
  let forgotten: number | undefined;
  for (;;) {
    const isDone = store.write(ERASED_TOPICS, () => {
      // Inside the transaction, so that nothing comes back that was forgotten meanwhile.
      if (tombstoneBytes(mio.machine) !== forgotten) erase(backup, 'copy');
      forgotten = tombstoneBytes(mio.machine);
      // The next sync then reads the remote whole, and brings back what other machines have.
      store.run('UPDATE sync_state SET terms = NULL');
      while (takeSlice(store, steps)) if (takeKnock(store.db)) return false;
      return true;
    });
    if (isDone) return;
    await setTimeout(GIVE_WAY_MS);
  }
}
