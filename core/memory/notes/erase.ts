import type { Mio } from '../../base/store/mio.ts';
import { unindexNote } from './indexing.ts';

/** Call it inside a write. */
export function eraseNotes(mio: Mio, ids: readonly string[]): void {
  for (const id of ids) {
    unindexNote(mio, id);
    mio.store.run('DELETE FROM notes WHERE id = ?', id);
  }
}
