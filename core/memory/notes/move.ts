import type { Mio } from '../../base/store/mio.ts';
import type { NoteChanges } from '../../contract/memory.ts';
import { changeNotes, refuseRepositoryNotes } from './changes.ts';

/** Null makes them global. A branch means nothing outside its repository. */
export function moveNotes(mio: Mio, ids: string[], projectId: string | null): NoteChanges {
  refuseRepositoryNotes(mio.store, ids);
  return changeNotes(mio, ids, (note) =>
    note.project_id === projectId ? {} : { project_id: projectId, branch: null },
  );
}
