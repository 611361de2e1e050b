import type { Mio } from '../../base/store/mio.ts';
import { MioError } from '../../contract/errors.ts';
import type { NoteChanges } from '../../contract/memory.ts';
import { say } from '../../contract/message.ts';
import { changeNotes, refuseRepositoryNotes, requireNote } from './changes.ts';
import { giveBack, inherit } from './inheritance.ts';
import { isRepositoryNote, successors, toNote } from './rows.ts';

/** The successor takes over a pin, and paths and cues if it has none: what arrived unasked before still does. */
export function supersedeNotes(mio: Mio, ids: string[], by: string | null): NoteChanges {
  const { store } = mio;
  return store.write('memory', () => {
    // Such a successor would go with the next switch of branches, and leave these archived.
    if (by) refuseRepositoryNotes(store, [by]);
    const successor = by === null ? undefined : requireNote(store, by);
    if (successor && [successor, ...successors(store, successor)].some(({ id }) => ids.includes(id))) {
      throw new MioError('conflict', say('{by} cannot supersede itself, or a note that superseded it.', { by }));
    }
    const result = changeNotes(mio, ids, () => ({ superseded_by: by }));
    const changed = result.notes.map(({ id }) => id);
    giveBack(mio, changed, 'superseding');
    if (!successor) return result;
    const heir = toNote(successor);
    // A repository's paths and cues must not decide when a note of the user's arrives.
    const offers = result.notes
      .filter(({ id }) => !isRepositoryNote(id))
      .map(({ id, pinned, paths, cues }) => ({
        id,
        pinned,
        paths: heir.paths.length === 0 ? paths : [],
        cues: heir.cues.length === 0 ? cues : [],
      }));
    inherit(mio, heir.id, 'superseding', offers);
    return result;
  });
}
