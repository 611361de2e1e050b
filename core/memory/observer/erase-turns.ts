import type { Mio } from '../../base/store/mio.ts';
import { unindexTurn } from './turn-indexing.ts';

/** With all that was derived from them. Call it inside a write. */
export function eraseTurns(mio: Mio, ids: readonly string[]): void {
  for (const id of ids) {
    unindexTurn(mio, id);
    mio.store.run('DELETE FROM turns WHERE id = ?', id);
  }
}
