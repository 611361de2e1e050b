// Whoever changes a note or a turn calls these inside the same `Store.write`.

import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { RECORD_TYPES } from '../../contract/memory.ts';
import type { TurnStep } from '../../contract/turns.ts';
import { dropFixes, type FixSource, learnFixes } from '../fixes/learn.ts';
import { putEntry, removeEntry, shelfOf } from '../index/entries.ts';
import { fingerprint } from '../terms/similarity.ts';
import { noteTerms, saidTerms, stepLines, storedTerms } from '../terms/text.ts';
import { noteRow } from './rows.ts';

/** After a note is inserted, or its text, kind, tags, paths, cues, project or archiving changed. */
export function indexNote({ store }: Mio, id: string): void {
  const note = noteRow(store, id);
  if (!note) return;
  const print = fingerprint(note.content);
  if (print !== note.fingerprint) store.run('UPDATE notes SET fingerprint = ? WHERE seq = ?', print, note.seq);
  const shelf = shelfOf(note.project_id, note.archived_at !== null);
  putEntry(store, 'note', note.seq, shelf, noteTerms(note), storedTerms(JSON.parse(note.cues)));
}

/** After a turn is inserted or updated. Also learns the fixes that it completes. `said` is its `saidTerms`, if known. */
export function indexTurn({ store }: Mio, id: string, said?: string): void {
  const turn = store.get<FixSource & { seq: number; prompt: string; answer: string; steps: string }>(
    `SELECT seq, id, project_id, host, session_id, agent_id, branch, cwd, started_at, ended_at, prompt, answer, steps
     FROM turns WHERE id = ?`,
    id,
  );
  if (!turn) return;
  const steps: TurnStep[] = JSON.parse(turn.steps);
  putEntry(
    store,
    'turn',
    turn.seq,
    shelfOf(turn.project_id),
    (said ?? saidTerms(turn)) + storedTerms(stepLines(steps)),
  );
  learnFixes(store, turn, steps);
}

function unindex(store: Store, type: 'note' | 'turn', id: string): void {
  const record = store.get<{ seq: number }>(`SELECT seq FROM ${type}s WHERE id = ?`, id);
  if (record) removeEntry(store, type, record.seq);
  store.run('DELETE FROM recalls WHERE record_id = ?', id);
}

/** Before a note is deleted. The notes that it superseded pass to its own successor, or are current again. */
export function unindexNote({ store }: Mio, id: string): void {
  unindex(store, 'note', id);
  store.run(
    'UPDATE notes SET superseded_by = (SELECT superseded_by FROM notes WHERE id = @id) WHERE superseded_by = @id',
    { id },
  );
}

/** Before a turn is deleted. Also drops the fixes that quote it. */
export function unindexTurn({ store }: Mio, id: string): void {
  unindex(store, 'turn', id);
  dropFixes(store, id);
}

/** Rewrites the full-text index, which otherwise keeps the words of unindexed records until its next merge. */
export function scrubIndex(store: Store): void {
  store.write([], () => {
    for (const type of RECORD_TYPES) store.run(`INSERT INTO ${type}_index (${type}_index) VALUES ('optimize')`);
    store.run('DELETE FROM search_totals WHERE records = 0');
  });
}
