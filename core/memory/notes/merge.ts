import type { Mio } from '../../base/store/mio.ts';
import { MioError } from '../../contract/errors.ts';
import type { NoteChanges } from '../../contract/memory.ts';
import { say } from '../../contract/message.ts';
import { archiveNotes, changeNotes, refuseRepositoryNotes, requireNote } from './changes.ts';
import { giveBack, inherit } from './inheritance.ts';
import { type NoteRow, toNote } from './rows.ts';
import { annotateNote } from './writes.ts';

type Placed = Pick<NoteRow, 'project_id'>;

/** Whether everyone who sees `note` also sees `keeper`. */
export const covers = (keeper: Placed, note: Placed): boolean =>
  !keeper.project_id || keeper.project_id === note.project_id;

/** The first note gains what the others have, and they are archived. `restoreNotes` undoes it. */
export function mergeNotes(mio: Mio, [kept = '', ...rest]: string[]): { kept: string; archived: string[] } {
  const { store } = mio;
  const archived = [...new Set(rest)].filter((id) => id !== kept);
  return store.write('memory', () => {
    refuseRepositoryNotes(store, [kept, ...archived]);
    const keeper = requireNote(store, kept);
    const others = archived.map((id) => requireNote(store, id));
    if (keeper.archived_at !== null || keeper.superseded_by !== null) {
      throw new MioError('conflict', say('{kept} is archived or superseded. Put a current note first.', { kept }));
    }
    const stranger = others.find((note) => !covers(keeper, note));
    if (stranger) {
      throw new MioError(
        'conflict',
        say('{id} is seen where {kept} is not. Keep a global note, or move one first.', { id: stranger.id, kept }),
      );
    }
    inherit(mio, kept, 'merging', others.map(toNote));
    archiveNotes(mio, archived);
    for (const id of archived) annotateNote(mio, id, { archiveReason: `merged into ${kept}` });
    return { kept, archived };
  });
}

/** Brings archived notes back. One that they were merged into gives back what it gained. */
export function restoreNotes(mio: Mio, ids: string[]): NoteChanges {
  return mio.store.write('memory', () => {
    giveBack(mio, ids, 'merging');
    const result = changeNotes(mio, ids, () => ({ archived_at: null }));
    for (const { id } of result.notes) annotateNote(mio, id, { archiveReason: undefined });
    return result;
  });
}
