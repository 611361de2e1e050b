import type { SendWake } from '../../agents/hooks/protocol.ts';
import type { Mio } from '../../base/store/mio.ts';
import { reasonOf } from '../../contract/errors.ts';
import { findSession } from '../sessions/sessions.ts';
import { beginTurn } from '../tracking/session-states.ts';
import type { WakeRow } from './claim.ts';
import { confirmWake, loseWake } from './evidence.ts';
import { detailsOf } from './news.ts';

const DETAILS_BYTES = 1100;

/** For a host that runs no prompt hook for a wake. This does that hook's part: the quotations, and the record of the turn. */
export async function handOver(mio: Mio, send: SendWake, wake: WakeRow): Promise<void> {
  const { store, machine } = mio;
  const { id, session_id: sessionId } = wake;
  const text = [wake.text, ...detailsOf(store, id, DETAILS_BYTES)].join('\n');
  const isTaken = await send(machine.env, { id, sessionId, text }).catch((error) =>
    loseWake(mio, wake, reasonOf(error)),
  );
  if (!isTaken) return;
  store.write('wakes', () => {
    const session = findSession(store, sessionId);
    // A short turn may be over already, and has then confirmed the wake.
    if (!session || !store.get("SELECT 1 FROM wakes WHERE id = ? AND status = 'sent'", id)) return;
    confirmWake(mio, sessionId, id);
    beginTurn(mio, session);
  });
}
