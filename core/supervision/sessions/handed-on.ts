import type { Mio } from '../../base/store/mio.ts';
import { DAY_MS } from '../../base/system/time.ts';
import { CLEAR_WINDOW_MS, findSession, isOpen } from './sessions.ts';

export const HANDOFF_LIFE_MS = 7 * DAY_MS;

/**
 * Whether a job that was to end with the session `startedBy` must go on: a handoff of it is waiting, or the session that
 * has taken it over is still open.
 */
export function isHandedOn(mio: Mio, jobId: string, startedBy: string | undefined): boolean {
  const { store, machine } = mio;
  const owner = store.get<{ id: string | null }>('SELECT owner_session AS id FROM jobs WHERE id = ?', jobId)?.id;
  const waiting =
    "SELECT 1 FROM handoffs WHERE ? IN (session_id, to_session_id) AND status = 'pending' AND created_at >= ?";
  if (owner && store.get(waiting, owner, machine.now() - HANDOFF_LIFE_MS)) return true;
  const heir = owner === startedBy ? undefined : findSession(store, owner);
  return heir !== undefined && (isOpen(mio, heir) || machine.now() - heir.seen_at < CLEAR_WINDOW_MS);
}
