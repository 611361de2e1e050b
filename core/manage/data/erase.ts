import { eraseProject } from '../../base/projects/erase.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import type { Tombstone } from '../../base/tombstones/tombstones.ts';
import type { Topic } from '../../contract/topics.ts';
import { scrubIndex } from '../../memory/index/upkeep.ts';
import { eraseNotes } from '../../memory/notes/erase.ts';
import { eraseTurns } from '../../memory/observer/erase-turns.ts';
import { dropQuotations, eraseSession } from '../../supervision/wakes/erase.ts';
import { eraseSessionTraces } from '../insights/erase.ts';

export const RECORD_TOPICS: readonly Topic[] = ['memory', 'turns', 'projects', 'insights', 'injections', 'wakes'];

export interface Records {
  notes: string[];
  turns: string[];
}

export function recordsCovered(store: Store, { type, id, at }: Tombstone): Records {
  const ids = (sql: string, ...values: (string | number)[]) =>
    store.all<{ id: string }>(sql, ...values).map((row) => row.id);
  if (type === 'session') return { notes: [], turns: ids('SELECT id FROM turns WHERE session_id = ?', id) };
  if (type === 'record') {
    return { notes: ids('SELECT id FROM notes WHERE id = ?', id), turns: ids('SELECT id FROM turns WHERE id = ?', id) };
  }
  return {
    notes: ids('SELECT id FROM notes WHERE project_id = ? AND created_at <= ?', id, at),
    turns: ids('SELECT id FROM turns WHERE project_id = ? AND started_at <= ?', id, at),
  };
}

/** Deletes records with all that was derived from them. Call it inside a write. */
export function deleteRecords(mio: Mio, { notes, turns }: Records): void {
  eraseNotes(mio, notes);
  eraseTurns(mio, turns);
}

function deleteSessionRows(store: Store, id: string): void {
  eraseSession(store, id);
  eraseSessionTraces(store, id);
}

/** Removes all that the tombstones cover, and its words from the index. The store overwrites what it frees. */
export function erase(mio: Mio, tombstones: readonly Tombstone[]): { notes: number; turns: number } {
  const { store } = mio;
  return store.write([...RECORD_TOPICS, 'jobs', 'watches', 'events', 'sessions'], () => {
    const erased = { notes: 0, turns: 0 };
    for (const tombstone of tombstones) {
      const records = recordsCovered(store, tombstone);
      deleteRecords(mio, records);
      dropQuotations(store, records);
      erased.notes += records.notes.length;
      erased.turns += records.turns.length;
      if (tombstone.type === 'session') deleteSessionRows(store, tombstone.id);
      if (tombstone.type === 'project') eraseProject(store, tombstone.id, tombstone.at);
    }
    if (erased.notes + erased.turns > 0) scrubIndex(store);
    return erased;
  });
}
