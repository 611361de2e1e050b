import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Caller } from '../../contract/caller.ts';
import { word } from '../../contract/message.ts';
import { carrierOf, reachOf } from '../sessions/ability.ts';
import { findSession, isOpen, routeOf } from '../sessions/sessions.ts';

/** One sentence for a tool's reply: how the caller will hear of this job's or watch's events. */
export function whatToExpect(mio: Mio, { host = '', sessionId }: Pick<Caller, 'host' | 'sessionId'>): string {
  const session = findSession(mio.store, sessionId);
  const isHooked = session?.hooked === 1 && isOpen(mio, session);
  const ownHost = session?.host ?? host;
  const route = session ? routeOf(session) : reachOf(ownHost).route;
  if (readSettings(mio.store).paused || !sessionId || !(isHooked || route === 'queue')) {
    return 'Mio cannot reach this session by itself, so call wait to hear of events.';
  }
  if (session?.headless)
    return 'This run ends with your turn and cannot be woken, so call wait if you need the result.';
  return route === 'next-prompt'
    ? `This session cannot be woken: events arrive with your next ${word(carrierOf(ownHost))}. Call wait if you need one now.`
    : 'You will be woken when something happens, so do not poll: go on with other work, or end your turn.';
}
