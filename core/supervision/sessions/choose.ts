import type { Call } from '../../base/operations/handlers.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import type { Mio } from '../../base/store/mio.ts';
import { MioError } from '../../contract/errors.ts';
import { hostLabel } from '../../contract/host-names.ts';
import { say } from '../../contract/message.ts';
import { findSession, isOpen, openSessions, type SessionRow } from './sessions.ts';

type Asking = Pick<Call, 'mio' | 'caller'>;

/** Anything shorter is more likely an id of its own than the beginning of another. */
const SHORTEST_BEGINNING = 8;

export function severalSessions(sessions: Pick<SessionRow, 'host' | 'session_id'>[]): MioError {
  const choices = sessions.slice(0, 5).map(({ host, session_id }) => `${session_id} (${hostLabel(host)})`);
  return new MioError('ambiguous', say('Several sessions fit. Name one of: {choices|, }.', { choices }));
}

/** The live session with this id or beginning; else the caller's own; else the project's only one. */
export function chooseSession(asking: Asking, reference: string | undefined): SessionRow {
  const { mio, caller } = asking;
  const id = reference ?? caller.sessionId;
  const exact = findSession(mio.store, id);
  if (exact && !isOpen(mio, exact)) throw new MioError('conflict', say('Session {id} has ended.', { id }));
  if (!id && caller.door === 'mcp') {
    throw new MioError('not_found', say('Mio cannot tell which session is calling. "mio doctor" checks its hooks.'));
  }
  const projectId = scopedProject(asking, {})?.id;
  const candidates = exact
    ? [exact]
    : openSessions(mio).filter((session) =>
        id ? session.session_id.startsWith(id) : !projectId || session.project_id === projectId,
      );
  const [only] = candidates;
  if (!only) {
    const missing = id
      ? say('There is no live session "{id}".', { id })
      : say('No agent session is live in this project.');
    throw new MioError(
      'not_found',
      say('{missing} "mio board --all" lists those that Mio\'s hooks have seen.', { missing }),
    );
  }
  if (candidates.length > 1) throw severalSessions(candidates);
  return only;
}

/**
 * The owner that `--session` names. Tables show only the beginning of an id. One that Mio has not seen is taken as it
 * is, since its session may be yet to start.
 */
export function namedOwner(mio: Mio, reference: string): string {
  if (reference.length < SHORTEST_BEGINNING || findSession(mio.store, reference)) return reference;
  const fitting = mio.store.all<SessionRow>(
    `SELECT host, session_id FROM agent_sessions WHERE instr(session_id, @reference) = 1 UNION
     SELECT host, session_id FROM turns WHERE session_id >= @reference AND session_id < @reference || x'f4' LIMIT 5`,
    { reference },
  );
  if (fitting.some(({ session_id }) => session_id === reference)) return reference;
  if (fitting.length > 1) throw severalSessions(fitting);
  return fitting[0]?.session_id ?? reference;
}
