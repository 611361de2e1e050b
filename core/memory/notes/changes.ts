import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { MioError } from '../../contract/errors.ts';
import type { NoteChanges } from '../../contract/memory.ts';
import { storedCues } from './fields.ts';
import { indexNote } from './indexing.ts';
import { type NoteRow, noteRow, successors, toNote } from './rows.ts';

type Change = Partial<
  Pick<
    NoteRow,
    | 'content'
    | 'kind'
    | 'tags'
    | 'paths'
    | 'cues'
    | 'pinned'
    | 'superseded_by'
    | 'archived_at'
    | 'project_id'
    | 'branch'
  >
>;

export function requireNote(store: Store, id: string): NoteRow {
  const note = noteRow(store, id);
  if (!note) throw new MioError('not_found', `There is no note ${id}.`);
  return note;
}

/** Applies a change to each note in one transaction. Fields that are undefined stay as they are. */
export function changeNotes(mio: Mio, ids: string[], changeOf: (note: NoteRow) => Change): NoteChanges {
  const { store, machine } = mio;
  return store.write('memory', () => {
    const result: NoteChanges = { notes: [], unchanged: [], notFound: [] };
    for (const id of new Set(ids)) {
      const note = noteRow(store, id);
      const changes = Object.entries(note ? changeOf(note) : {}).filter(
        ([column, value]) => value !== undefined && value !== note?.[column as keyof Change],
      );
      if (changes.length === 0) {
        (note ? result.unchanged : result.notFound).push(id);
        continue;
      }
      const assignments = changes.map(([column]) => `${column} = @${column}`).join(', ');
      store.run(`UPDATE notes SET ${assignments}, updated_at = @now WHERE id = @id`, {
        ...Object.fromEntries(changes),
        id,
        now: machine.now(),
      });
      indexNote(mio, id);
      result.notes.push(toNote(requireNote(store, id)));
    }
    return result;
  });
}

/** The successor takes over a pin, and paths and cues if it has none: what arrived unasked before still does. */
export function supersedeNotes(mio: Mio, ids: string[], by: string | null): NoteChanges {
  const { store } = mio;
  if (by === null) return changeNotes(mio, ids, () => ({ superseded_by: null }));
  return store.write('memory', () => {
    const successor = requireNote(store, by);
    if ([successor, ...successors(store, successor)].some(({ id }) => ids.includes(id))) {
      throw new MioError('conflict', `${by} cannot supersede itself, or a note that superseded it.`);
    }
    const result = changeNotes(mio, ids, () => ({ superseded_by: by }));
    const paths = JSON.stringify([...new Set(result.notes.flatMap((note) => note.paths))]);
    changeNotes(mio, [by], () => ({
      pinned: result.notes.some((note) => note.pinned) ? 1 : undefined,
      paths: successor.paths === '[]' ? paths : undefined,
      cues: successor.cues === '[]' ? storedCues(result.notes.flatMap((note) => note.cues)) : undefined,
    }));
    return result;
  });
}
