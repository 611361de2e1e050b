import { MioError } from '../contract/errors.ts';
import { hostLabel } from '../contract/host-names.ts';
import type { Call } from '../dispatch/handlers.ts';
import { scopedProject } from '../projects/scope.ts';
import { findSession, isOpen, openSessions, type SessionRow } from './sessions.ts';

type Asking = Pick<Call, 'mio' | 'caller'>;

export function severalSessions(sessions: Pick<SessionRow, 'host' | 'session_id'>[]): MioError {
  const choices = sessions.slice(0, 5).map(({ host, session_id }) => `${session_id} (${hostLabel(host)})`);
  return new MioError('ambiguous', `Several sessions fit. Name one of: ${choices.join(', ')}.`);
}

/** The live session with this id or beginning; else the caller's own; else the project's only one. */
export function chooseSession(asking: Asking, reference: string | undefined): SessionRow {
  const { mio, caller } = asking;
  const id = reference ?? caller.sessionId;
  const exact = findSession(mio.store, id);
  if (exact && !isOpen(mio, exact)) throw new MioError('conflict', `Session ${id} has ended.`);
  if (!id && caller.door === 'mcp') {
    throw new MioError('not_found', 'Mio cannot tell which session is calling. "mio doctor" checks its hooks.');
  }
  const projectId = scopedProject(asking, {})?.id;
  const candidates = exact
    ? [exact]
    : openSessions(mio).filter((session) =>
        id ? session.session_id.startsWith(id) : !projectId || session.project_id === projectId,
      );
  const [only] = candidates;
  if (!only) {
    const missing = id ? `There is no live session "${id}".` : 'No agent session is live in this project.';
    throw new MioError('not_found', `${missing} "mio board --all" lists those that Mio's hooks have seen.`);
  }
  if (candidates.length > 1) throw severalSessions(candidates);
  return only;
}
