import type { Call } from '../../base/operations/handlers.ts';
import { MioError } from '../../contract/errors.ts';
import { hostLabel } from '../../contract/host-names.ts';
import { say } from '../../contract/message.ts';
import { authorizeCommand } from '../approvals/authorize.ts';
import { reachOf } from '../sessions/ability.ts';
import { chooseSession } from '../sessions/choose.ts';
import { routeOf, type SessionRow } from '../sessions/sessions.ts';

/** The session that a loop or goal would prompt. Refused where Mio could not follow its turns or start one. */
export function steerableSession(call: Call, kind: 'loop' | 'goal', reference: string | undefined): SessionRow {
  const { caller } = call;
  const session = chooseSession(call, reference);
  const host = hostLabel(session.host);
  const route = routeOf(session);
  // The text arrives as a prompt, so it would borrow the other session's permissions.
  if ((caller.door === 'mcp' || caller.host) && caller.sessionId !== session.session_id) {
    throw new MioError('denied', say('An agent can give a {kind} only to its own session.', { kind: say(kind) }));
  }
  if (route === 'next-prompt' && !(kind === 'goal' && reachOf(session.host).continues)) {
    throw new MioError(
      'unsupported',
      say('An idle {host} session cannot be woken, so it cannot have a {kind}.', { host, kind: say(kind) }),
    );
  }
  if (!session.hooked) {
    throw new MioError(
      'unsupported',
      say('Mio\'s hooks do not run in this {host} session. "mio doctor" says why.', { host }),
    );
  }
  if (session.headless && route !== 'next-prompt') {
    throw new MioError(
      'unsupported',
      say('This {host} run is not interactive, so it cannot have a {kind}.', { host, kind: say(kind) }),
    );
  }
  return session;
}

/** Loops and goals spend the user's tokens unasked, so they fall under the same setting as commands. */
export async function authorizeSteering(
  call: Call,
  session: SessionRow,
  kind: 'loop' | 'goal',
  what: string,
): Promise<void> {
  await authorizeCommand(call, { command: what, cwd: session.cwd ?? call.mio.machine.home, purpose: kind });
  // It may have ended while the user was being asked.
  chooseSession(call, session.session_id);
}
