import type { Mio } from '../../base/store/mio.ts';
import type { MissingTurn } from './gaps.ts';
import { leaveGap, unindexTurn } from './turn-indexing.ts';

/** With all that was derived from them, and what retells them in the rest of their sessions. Call it inside a write. */
export function eraseTurns(mio: Mio, ids: readonly string[]): void {
  const { store } = mio;
  const erased = ids.flatMap((id) => {
    unindexTurn(mio, id);
    return store.all<MissingTurn>('DELETE FROM turns WHERE id = ? RETURNING id, session_id, agent_id', id);
  });
  for (const turn of erased) {
    if (store.get('SELECT 1 FROM turns WHERE session_id = ?', turn.session_id)) leaveGap(mio, turn);
  }
}
