import type { Mio } from '../../base/store/mio.ts';
import { openSessions } from '../sessions/sessions.ts';
import { endSession } from './session-states.ts';

/** In a copy of `MIO_HOME` the sessions from before are the original's, which alone may wake them. */
export function disownSessions(mio: Mio, copiedAt: number): void {
  for (const session of openSessions(mio)) if (session.seen_at <= copiedAt) endSession(mio, session);
}
