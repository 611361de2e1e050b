// Carries tombstones out in one database: the store, or a copy of it.

import { eraseProject } from '../../base/projects/erase.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import {
  addTombstones,
  type Position,
  type Tombstone,
  type TurnScope,
  tombstonesAfter,
  tombstonesEnd,
} from '../../base/tombstones/tombstones.ts';
import type { Topic } from '../../contract/topics.ts';
import { scrubbing, scrubIndex } from '../../memory/index/upkeep.ts';
import { FROM_HOST_MEMORY, isEdited } from '../../memory/note-files/host-notes.ts';
import { eraseNotes } from '../../memory/notes/erase.ts';
import type { NoteRow } from '../../memory/notes/rows.ts';
import { eraseTurns } from '../../memory/observer/erase-turns.ts';
import { dismissForgotten, dropStraySayings } from '../../memory/rules/forget.ts';
import { dropQuotations, eraseSession } from '../../supervision/wakes/erase.ts';
import { eraseSessionTraces } from '../insights/erase.ts';
import { allAtOnce, inSlices, type Steps } from './give-way.ts';

export const RECORD_TOPICS: readonly Topic[] = ['memory', 'turns', 'projects', 'insights', 'injections', 'wakes'];

/** All that a forgetting or a restore can change. */
export const ERASED_TOPICS: readonly Topic[] = [...RECORD_TOPICS, 'jobs', 'watches', 'events', 'sessions'];

const RECORDS_PER_STEP = 8;
/** A merge of the index cannot pause among deleted entries, so it must not meet many more of them than others. */
const ERASED_BEFORE_MERGING = 500;

export interface Records {
  notes: string[];
  turns: string[];
}

export const IN_SCOPE = `(@host IS NULL OR host = @host) AND (@projectId IS NULL OR project_id = @projectId)
  AND (@before IS NULL OR started_at < @before)`;

export const scopeValues = (scope: TurnScope) => ({
  host: scope.host ?? null,
  projectId: scope.projectId ?? null,
  before: scope.before ?? null,
});

/** A stamp that is still to come was made by a clock that ran ahead, and so is older than it says. */
const predates = (column: string) => `(${column} <= @at OR ${column} > @now)`;

/** A note from a host's memory was read as turns are, and goes with them: but not for its age, since its file still says it. */
export function hostNotesIn({ store, machine }: Mio, scope: TurnScope, at = machine.now()): string[] {
  const notes = store.all<Pick<NoteRow, 'id' | 'extra' | 'content'>>(
    `SELECT id, extra, content FROM notes WHERE @before IS NULL AND (@host IS NULL OR host = @host)
       AND (@projectId IS NULL OR project_id = @projectId) AND ${FROM_HOST_MEMORY} AND ${predates('created_at')}`,
    { ...scopeValues(scope), at, now: machine.now() },
  );
  return notes.filter((note) => !isEdited(note)).map(({ id }) => id);
}

export function recordsCovered(mio: Mio, tombstone: Tombstone): Records {
  const { store, machine } = mio;
  const { id, at } = tombstone;
  const values = { id, at, now: machine.now(), ...scopeValues('scope' in tombstone ? tombstone.scope : {}) };
  const ids = (table: string, condition: string) =>
    store.all<{ id: string }>(`SELECT id FROM ${table} WHERE ${condition}`, values).map((row) => row.id);
  switch (tombstone.type) {
    case 'record':
      return {
        notes: ids('notes', 'id IN (@id, (SELECT note_id FROM note_twins WHERE id = @id))'),
        turns: ids('turns', 'id = @id'),
      };
    case 'session':
      return {
        notes: ids('notes', `session_id = @id AND ${FROM_HOST_MEMORY}`),
        turns: ids('turns', 'session_id = @id'),
      };
    case 'project':
      return {
        notes: ids('notes', `project_id = @id AND ${predates('created_at')}`),
        turns: ids('turns', `project_id = @id AND ${predates('started_at')}`),
      };
    case 'expired':
      return { notes: [], turns: ids('turns', 'started_at <= @at') };
    case 'deleted':
      return {
        notes: hostNotesIn(mio, tombstone.scope, at),
        turns: ids('turns', `${IN_SCOPE} AND ${predates('updated_at')}`),
      };
    default:
      // Written by a newer Mio.
      return { notes: [], turns: [] };
  }
}

export function allCovered(mio: Mio, tombstones: readonly Tombstone[]): Records {
  const each = tombstones.map((tombstone) => recordsCovered(mio, tombstone));
  return {
    notes: [...new Set(each.flatMap(({ notes }) => notes))],
    turns: [...new Set(each.flatMap(({ turns }) => turns))],
  };
}

type Database = 'store' | 'copy';

/** What a database has yet to go through. */
interface Pending {
  tombstones: Tombstone[];
  records: Records;
  from: Position;
  end: Position;
}

/** Undefined when there is nothing. It needs no write, since whoever stores a record from now on sees the tombstones. */
function pendingIn(mio: Mio, database: Database): Pending | undefined {
  const done = mio.store.get<Position>('SELECT erased_bytes AS bytes, erased_hash AS hash FROM forgetting');
  const from = done ?? { bytes: 0, hash: '' };
  const { tombstones: after, isKnownPlace, end } = tombstonesAfter(mio.machine, from);
  if (!done || end.hash === from.hash) return undefined;
  // After the file was edited: a note may since have been moved into a project that was once forgotten.
  const byIdOnly = !isKnownPlace && database === 'store';
  const tombstones = after.filter(({ type }) => !byIdOnly || type === 'record' || type === 'session');
  return { tombstones, records: allCovered(mio, tombstones), from, end };
}

function markErased(store: Store, end: Position): void {
  store.run('UPDATE forgetting SET erased_bytes = @bytes, erased_hash = @hash', end);
}

/** Calls `eraseSome` for a few of the records in each step. */
export function* erasingAll(
  store: Store,
  table: keyof Records,
  ids: string[],
  eraseSome: (ids: string[]) => void,
): Steps {
  let left =
    ids.length > ERASED_BEFORE_MERGING ? (store.get<{ n: number }>(`SELECT count(*) AS n FROM ${table}`)?.n ?? 0) : 0;
  let unmerged = 0;
  for (let end = ids.length; end > 0; end -= RECORDS_PER_STEP) {
    yield eraseSome(ids.slice(Math.max(0, end - RECORDS_PER_STEP), end));
    left -= RECORDS_PER_STEP;
    unmerged += RECORDS_PER_STEP;
    if (unmerged < Math.max(left, ERASED_BEFORE_MERGING)) continue;
    yield* scrubbing(store);
    unmerged = 0;
  }
}

/** Deletes records with all that was derived from them or quotes them. Cut short anywhere, it can be begun again. */
function* erasing(mio: Mio, { tombstones, records, from, end }: Pending): Steps {
  const { store, machine } = mio;
  const ofType = (wanted: Tombstone['type']) => tombstones.filter(({ type }) => type === wanted);
  // A handoff may quote a record that a restore has taken away.
  const quoted = new Set([...records.notes, ...records.turns, ...ofType('record').map(({ id }) => id)]);
  // Also beforehand, since which records they were cannot be told once they are gone.
  yield dropQuotations(store, quoted);
  yield* erasingAll(store, 'notes', records.notes, (ids) => {
    eraseNotes(mio, ids);
    dismissForgotten(mio, ids);
  });
  yield* erasingAll(store, 'turns', records.turns, (ids) => eraseTurns(mio, ids));
  yield dropStraySayings(mio);
  yield dropQuotations(store, quoted);
  for (const { id } of ofType('session')) {
    eraseSession(store, id);
    yield eraseSessionTraces(store, id);
  }
  for (const { id, at } of ofType('project')) yield eraseProject(store, id, { at, now: machine.now() });
  // Another process may have got further.
  if (store.get('SELECT 1 FROM forgetting WHERE erased_hash = ?', from.hash)) markErased(store, end);
}

/** In one transaction, removes all that was forgotten since it last ran here. A database overwrites what it frees. */
export function erase(mio: Mio, database: Database): void {
  const { store } = mio;
  store.write([], () => {
    const pending = pendingIn(mio, database);
    if (!pending) return;
    store.write(ERASED_TOPICS, () => allAtOnce(erasing(mio, pending)));
    // The store's index is scrubbed when the forgetting is finished.
    if (database === 'copy' && pending.records.notes.length + pending.records.turns.length > 0) scrubIndex(store);
  });
}

/** The same for the store, in short transactions. */
export async function eraseFromStore(mio: Mio): Promise<void> {
  for (let pending = pendingIn(mio, 'store'); pending; pending = pendingIn(mio, 'store'))
    await inSlices(mio, ERASED_TOPICS, erasing(mio, pending));
}

/** Has the next `resumeForgetting` scrub the index and the files, as after a forgetting. Call it inside a write. */
export function markUnfinished(store: Store): void {
  store.run('UPDATE forgetting SET finished_bytes = -1');
}

/** For a store that has taken in rows of a database that had got only to `position`, or of which that is unknown. */
export function eraseAgainFrom(store: Store, position: Position = { bytes: 0, hash: '' }): void {
  store.write([], () => {
    markErased(store, position);
    markUnfinished(store);
  });
}

/** Adds another home's tombstones, which keep records out of this store and delete nothing from it. */
export function adoptTombstones(mio: Mio, tombstones: readonly Tombstone[]): void {
  const { store, machine } = mio;
  store.write([], () => {
    erase(mio, 'store');
    addTombstones(machine, tombstones);
    const end = tombstonesEnd(machine);
    store.run('UPDATE forgetting SET finished_bytes = ? WHERE finished_bytes = erased_bytes', end.bytes);
    markErased(store, end);
  });
}
