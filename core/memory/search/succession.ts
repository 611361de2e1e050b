import type { Store } from '../../base/store/store.ts';
import { outdatedNotes } from '../notes/outdated.ts';
import { type NoteRow, SELECT_NOTES, successors } from '../notes/rows.ts';
import type { Hit } from './rank.ts';

export interface OrderedHit extends Hit {
  outdatedBy?: string;
}

/** How many of the best notes are compared with each other. */
const COMPARED_NOTES = 20;

/** Puts a note's successors before it, in its place. `admits` says which may join although they did not match. */
export function successorsFirst(
  store: Store,
  hits: Hit[],
  count: number,
  admits: (note: NoteRow) => boolean,
): OrderedHit[] {
  const rows = new Map<number, NoteRow | undefined>();
  const rowOf = (seq: number) => {
    if (!rows.has(seq)) rows.set(seq, store.get(`${SELECT_NOTES} WHERE seq = ?`, seq));
    return rows.get(seq);
  };
  const matched = new Set(hits.flatMap(({ type, seq }) => (type === 'note' ? [seq] : [])));
  const outdated = outdatedNotes([...matched].slice(0, COMPARED_NOTES).flatMap((seq) => rowOf(seq) ?? []));
  const placed = new Set<number>();
  const ordered: OrderedHit[] = [];
  const place = (note: NoteRow, score: number): void => {
    if (placed.has(note.seq)) return;
    placed.add(note.seq);
    const newer =
      outdated.get(note.id) ?? successors(store, note).find((next) => matched.has(next.seq) || admits(next));
    if (newer) place(newer, score);
    ordered.push({ type: 'note', seq: note.seq, time: note.created_at, score, outdatedBy: outdated.get(note.id)?.id });
  };
  for (const hit of hits) {
    if (ordered.length >= count) break;
    const note = hit.type === 'note' && rowOf(hit.seq);
    if (note) place(note, hit.score);
    else ordered.push(hit);
  }
  return ordered;
}
