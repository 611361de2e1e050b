import { projectTables } from '../../base/projects/catalog.ts';
import { projectById } from '../../base/projects/identity.ts';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import type { Tombstone } from '../../base/tombstones/tombstones.ts';
import type { Topic } from '../../contract/topics.ts';
import { scrubIndex } from '../../memory/index/upkeep.ts';
import { unindexNote } from '../../memory/notes/indexing.ts';
import { unindexTurn } from '../../memory/observer/turn-indexing.ts';
import { dropForgottenFixes } from '../../supervision/events/forgotten-fixes.ts';

export const RECORD_TOPICS: readonly Topic[] = ['memory', 'turns', 'projects', 'insights', 'injections', 'wakes'];

/** By these columns a row is older or newer than the forgetting of its project. */
const TIME_COLUMNS = ['created_at', 'started_at', 'requested_at', 'opened_at', 'sent_at'];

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

/** Deletes records with all that was derived from them or quotes them. Call it inside a write. */
export function deleteRecords(mio: Mio, { notes, turns }: Records): void {
  const { store } = mio;
  for (const id of notes) {
    store.run('DELETE FROM handoffs WHERE instr(text, (SELECT substr(content, 1, 24) FROM notes WHERE id = ?))', id);
    unindexNote(mio, id);
    store.run('DELETE FROM notes WHERE id = ?', id);
  }
  for (const id of turns) {
    store.run('DELETE FROM handoffs WHERE session_id = (SELECT session_id FROM turns WHERE id = ?)', id);
    unindexTurn(mio, id);
    store.run('DELETE FROM turns WHERE id = ?', id);
  }
}

function deleteSessionRows(store: Store, id: string): void {
  // Their events quote a goal's objective and a loop's prompt.
  const steering = 'SELECT id FROM goals WHERE session_id = @id UNION SELECT id FROM loops WHERE session_id = @id';
  for (const table of ['events', 'episodes'])
    store.run(`DELETE FROM ${table} WHERE source_id IN (${steering})`, { id });
  for (const table of ['traces', 'handoffs', 'session_edits', 'inbox', 'wakes', 'loops', 'goals'])
    store.run(`DELETE FROM ${table} WHERE session_id = ?`, id);
}

function deleteProjectRows(store: Store, { id, at }: Tombstone): void {
  if (projectById(store, id)?.id !== id) return;
  store.db.pragma('defer_foreign_keys = ON');
  const tables = projectTables(store).filter((table) => table !== 'project_roots');
  for (const table of tables) {
    const columns = store.columns(table);
    const time = TIME_COLUMNS.find((column) => columns.includes(column)) ?? '0';
    store.run(`DELETE FROM "${table}" WHERE project_id = ? AND ${time} <= ?`, id, at);
  }
  // An exclusion has to outlive the forgetting, and needs the project to refer to.
  const { excludedProjects, silentProjects } = readSettings(store);
  const isUsed = tables.some((table) => store.get(`SELECT 1 FROM "${table}" WHERE project_id = ?`, id));
  if (isUsed || [...excludedProjects, ...silentProjects].includes(id)) return;
  store.run('DELETE FROM project_roots WHERE project_id = ?', id);
  store.run('DELETE FROM projects WHERE id = @id OR merged_into = @id', { id });
}

/** Removes all that the tombstones cover, and its words from the index. The store overwrites what it frees. */
export function erase(mio: Mio, tombstones: readonly Tombstone[]): { notes: number; turns: number } {
  const { store } = mio;
  return store.write([...RECORD_TOPICS, 'jobs', 'watches', 'events', 'sessions'], () => {
    const erased = { notes: 0, turns: 0 };
    for (const tombstone of tombstones) {
      const records = recordsCovered(store, tombstone);
      deleteRecords(mio, records);
      erased.notes += records.notes.length;
      erased.turns += records.turns.length;
      if (tombstone.type === 'session') deleteSessionRows(store, tombstone.id);
      if (tombstone.type === 'project') deleteProjectRows(store, tombstone);
    }
    if (erased.turns > 0) dropForgottenFixes(store);
    if (erased.notes + erased.turns > 0) scrubIndex(store);
    return erased;
  });
}
