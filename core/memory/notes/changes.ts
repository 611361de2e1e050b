import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { MioError } from '../../contract/errors.ts';
import type { NoteChanges } from '../../contract/memory.ts';
import { say } from '../../contract/message.ts';
import { indexNote } from './indexing.ts';
import { isRepositoryNote, type NoteRow, noteRow, toNote } from './rows.ts';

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
    | 'inherited'
  >
>;

export function requireNote(store: Store, id: string): NoteRow {
  const note = noteRow(store, id);
  if (!note) throw new MioError('not_found', say('There is no note {id}.', { id }));
  return note;
}

/** For the changes that a note's file would have to make. */
export function refuseRepositoryNotes(store: Store, ids: string[]): void {
  const id = ids.find(isRepositoryNote);
  if (!id) return;
  const { file } = toNote(requireNote(store, id));
  throw new MioError('conflict', say("{id} is the repository's. To change it, edit {file}.", { id, file }));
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

export function archiveNotes(mio: Mio, ids: string[]): NoteChanges {
  return changeNotes(mio, ids, (note) => ({ archived_at: note.archived_at ?? mio.machine.now() }));
}
