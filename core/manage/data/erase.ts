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
} from '../../base/tombstones/tombstones.ts';
import type { Topic } from '../../contract/topics.ts';
import { scrubIndex } from '../../memory/index/upkeep.ts';
import { FROM_HOST_MEMORY, isEdited } from '../../memory/note-files/host-notes.ts';
import { eraseNotes } from '../../memory/notes/erase.ts';
import type { NoteRow } from '../../memory/notes/rows.ts';
import { eraseTurns } from '../../memory/observer/erase-turns.ts';
import { dismissForgotten, dropStraySayings } from '../../memory/rules/forget.ts';
import { dropQuotations, eraseSession } from '../../supervision/wakes/erase.ts';
import { eraseSessionTraces } from '../insights/erase.ts';

export const RECORD_TOPICS: readonly Topic[] = ['memory', 'turns', 'projects', 'insights', 'injections', 'wakes'];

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

/** Deletes records with all that was derived from them or quotes them. Call it inside a write. */
export function deleteRecords(mio: Mio, records: Records): void {
  eraseNotes(mio, records.notes);
  dismissForgotten(mio, records.notes);
  eraseTurns(mio, records.turns);
  dropQuotations(mio.store, records);
}

type Database = 'store' | 'copy';

/** The tombstones that this database has not been through. */
export function pendingTombstones(
  { store, machine }: Mio,
  database: Database,
): { pending: Tombstone[]; end: Position } {
  const done = store.get<Position>('SELECT erased_bytes AS bytes, erased_hash AS hash FROM forgetting');
  const { tombstones, isKnownPlace, end } = tombstonesAfter(machine, done ?? { bytes: 0, hash: '' });
  // After the file was edited: a note may since have been moved into a project that was once forgotten.
  const byIdOnly = !isKnownPlace && database === 'store';
  return { pending: tombstones.filter(({ type }) => !byIdOnly || type === 'record' || type === 'session'), end };
}

function markErased(store: Store, end: Position): void {
  store.run('UPDATE forgetting SET erased_bytes = @bytes, erased_hash = @hash', end);
}

/** Removes all that was forgotten since it last ran here, and its words from the index. The store overwrites what it frees. */
export function erase(mio: Mio, database: Database): void {
  const { store, machine } = mio;
  store.write([], () => {
    const { pending, end } = pendingTombstones(mio, database);
    markErased(store, end);
    if (pending.length === 0) return;
    store.write([...RECORD_TOPICS, 'jobs', 'watches', 'events', 'sessions'], () => {
      const records = allCovered(mio, pending);
      deleteRecords(mio, records);
      dropStraySayings(mio);
      // A handoff may quote a record that a restore has taken away.
      const named = pending.filter(({ type }) => type === 'record').map(({ id }) => id);
      dropQuotations(store, { notes: named, turns: named });
      for (const { id } of pending.filter(({ type }) => type === 'session')) {
        eraseSession(store, id);
        eraseSessionTraces(store, id);
      }
      for (const { id, at } of pending.filter(({ type }) => type === 'project')) {
        eraseProject(store, id, { at, now: machine.now() });
      }
      // The store may have lost its share in earlier transactions.
      if (database === 'store' || records.notes.length + records.turns.length > 0) scrubIndex(store);
    });
  });
}

/** For a store that has taken in rows of a database that had got only to `position`, or of which that is unknown. */
export function eraseAgainFrom(store: Store, position: Position = { bytes: 0, hash: '' }): void {
  store.write([], () => {
    markErased(store, position);
    store.run('UPDATE forgetting SET finished_bytes = 0');
  });
}

/** Adds another home's tombstones, which keep records out of this store and delete nothing from it. */
export function adoptTombstones(mio: Mio, tombstones: readonly Tombstone[]): void {
  const { store, machine } = mio;
  store.write([], () => {
    erase(mio, 'store');
    addTombstones(machine, tombstones);
    const { end } = pendingTombstones(mio, 'store');
    store.run('UPDATE forgetting SET finished_bytes = ? WHERE finished_bytes = erased_bytes', end.bytes);
    markErased(store, end);
  });
}
