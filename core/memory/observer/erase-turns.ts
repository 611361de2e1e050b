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
  // Even of a session that has no turn left, since another host may hold a copy of it.
  for (const turn of erased) leaveGap(mio, turn);
}
