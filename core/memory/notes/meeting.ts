// Where a note meets its copy from another store. Call these inside a write.
import { extraFields } from '../../base/store/extra-fields.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { fingerprint } from '../terms/similarity.ts';
import { changeNotes } from './changes.ts';
import { indexNote, unindexNote } from './indexing.ts';
import { IS_CURRENT, noteRow, successors } from './rows.ts';
import { supersedeNotes } from './supersede.ts';
import { compareEdits, joined, knowledgeOf, lastEdit, type StoredNote, sealed, stamped, twinsOf } from './versions.ts';
import { adoptNote } from './writes.ts';

function storedNote(store: Store, id: string): StoredNote | undefined {
  const found = store.get<StoredNote & { seq: number }>('SELECT * FROM notes WHERE id = ?', id);
  if (!found) return undefined;
  const { seq: _, ...note } = found;
  return note;
}

/** The id under which a note is kept here, which may be that of its twin. */
export function keptId(store: Store, id: string): string {
  return store.get<{ note_id: string }>('SELECT note_id FROM note_twins WHERE id = ?', id)?.note_id ?? id;
}

/** Such a note comes and goes with a file on this machine. */
export const followsFile = ({ extra }: Pick<StoredNote, 'extra'>): boolean => 'filePrint' in extraFields(extra);

export function hasUnstampedEdits(store: Store, id: string): boolean {
  const note = storedNote(store, id);
  return note !== undefined && stamped(note).versions !== note.versions;
}

/** Gives versions to the note's edits, as is due before it is shown to another store. */
export function stampNote(store: Store, id: string): StoredNote | undefined {
  const before = storedNote(store, id);
  const note = before && stamped(before);
  if (note && note.versions !== before.versions)
    store.run('UPDATE notes SET versions = ? WHERE id = ?', note.versions, id);
  return note;
}

/** Puts `note` in the place of the stored ones that it was joined from. */
export function replaceNotes(mio: Mio, ids: string[], note: StoredNote): void {
  const { store } = mio;
  const [stays = note.id, ...others] = ids.toSorted();
  for (const id of ids) if (id !== note.id) unindexNote(mio, id);
  for (const id of others) store.run('DELETE FROM notes WHERE id = ?', id);
  const assignments = Object.keys(note).map((column) => `${column} = @${column}`);
  store.run(`UPDATE notes SET ${assignments} WHERE id = @stays`, { ...note, stays });
  indexNote(mio, note.id);
}

/** Takes in a note that has versions. Answers whether it brought anything new. */
export function meetNote(mio: Mio, arriving: StoredNote): boolean {
  const { store } = mio;
  const theirs = sealed(arriving);
  const ids = new Set([theirs.id, ...twinsOf(theirs)].map((id) => keptId(store, id)));
  const ours = [...ids].flatMap((id) => stampNote(store, id) ?? []);
  const [first] = ours;
  if (!first) return adoptNote(mio, theirs);
  const note = joined(ours.reduce(joined), theirs);
  if (ours.length === 1 && knowledgeOf(note) === knowledgeOf(first)) return false;
  const replaced = ours.map(({ id }) => id);
  replaceNotes(mio, replaced, note);
  return true;
}

/** Makes one note of this one and those that say the same, where `areStrangers` holds that they never met. */
export function foldTwins(mio: Mio, id: string, areStrangers: (note: StoredNote, other: StoredNote) => boolean): void {
  const { store } = mio;
  const note = storedNote(store, keptId(store, id));
  if (!note || note.archived_at !== null || note.superseded_by !== null || followsFile(note)) return;
  // A learned rule goes when its evidence does, and must not take along a note that someone wrote.
  const isLearned = ({ extra }: StoredNote) => 'learnedBy' in extraFields(extra);
  const twins = store
    .all<StoredNote>(
      `SELECT * FROM notes WHERE fingerprint = ? AND +project_id IS ? AND ${IS_CURRENT} AND id != ?`,
      note.fingerprint,
      note.project_id,
      note.id,
    )
    .filter((other) => fingerprint(other.content) === note.fingerprint && !followsFile(other))
    .filter((other) => isLearned(other) === isLearned(note) && areStrangers(note, other));
  if (twins.length === 0) return;
  const ids = [note, ...twins].map((each) => each.id);
  replaceNotes(mio, ids, ids.flatMap((each) => stampNote(store, each) ?? []).reduce(joined));
}

/** Points notes at the twin that stayed of their successor. */
export function followTwins(mio: Mio): void {
  const led = mio.store.all<{ id: string; successor: string }>(
    'SELECT notes.id, note_id AS successor FROM note_twins JOIN notes ON superseded_by = note_twins.id',
  );
  for (const { id, successor } of led) changeNotes(mio, [id], () => ({ superseded_by: successor }));
}

/** Of notes that supersede each other in a ring, makes one current again: the same one in every store. */
export function breakRing(mio: Mio, id: string): void {
  const { store } = mio;
  const note = noteRow(store, keptId(store, id));
  if (!note?.superseded_by) return;
  const chain = [note, ...successors(store, note)];
  const start = chain.findIndex((member) => member.id === chain.at(-1)?.superseded_by);
  if (start < 0) return;
  const [freed] = chain
    .slice(start)
    .flatMap((member) => stampNote(store, member.id) ?? [])
    .sort((one, other) => compareEdits(lastEdit(one, 'superseded_by'), lastEdit(other, 'superseded_by')));
  if (freed) supersedeNotes(mio, [freed.id], null);
}
