// Whoever changes a note calls these inside the same `Store.write`.

import type { Mio } from '../../base/store/mio.ts';
import { putEntry, removeEntry, shelfOf } from '../index/entries.ts';
import { forgetRecalls } from '../recall-log/log.ts';
import { fingerprint } from '../terms/similarity.ts';
import { noteTerms, storedTerms } from '../terms/text.ts';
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

/** Before a note is deleted. */
export function unindexNote({ store }: Mio, id: string): void {
  const note = noteRow(store, id);
  if (note) removeEntry(store, 'note', note.seq);
  forgetRecalls(store, id);
}
