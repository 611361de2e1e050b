import type { Mio } from '../../base/store/mio.ts';
import { changeNotes } from './changes.ts';
import { unindexNote } from './indexing.ts';
import { takeBack } from './inheritance.ts';
import { noteRow } from './rows.ts';
import { twinsOf } from './versions.ts';

/** What it superseded passes to its own successor. With none it is archived, since it is outdated all the same. */
function releaseSuperseded(mio: Mio, id: string): void {
  const successor = noteRow(mio.store, id)?.superseded_by ?? null;
  const older = mio.store.all<{ id: string }>('SELECT id FROM notes WHERE superseded_by = ?', id).map((row) => row.id);
  changeNotes(mio, older, (note) =>
    successor && successor !== note.id
      ? { superseded_by: successor }
      : { superseded_by: null, archived_at: note.archived_at ?? mio.machine.now() },
  );
}

/** Call it inside a write. */
export function eraseNotes(mio: Mio, ids: readonly string[]): void {
  const twins = ids.flatMap((id) => twinsOf(noteRow(mio.store, id) ?? { twins: null }));
  takeBack(mio, [...ids, ...twins]);
  for (const id of ids) {
    releaseSuperseded(mio, id);
    unindexNote(mio, id);
    mio.store.run('DELETE FROM notes WHERE id = ?', id);
  }
}
