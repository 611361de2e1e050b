import { setTimeout as sleep } from 'node:timers/promises';
import type { Call, Handler } from '../../base/operations/handlers.ts';
import { readSettings } from '../../base/settings/settings.ts';
import { MioError } from '../../contract/errors.ts';
import { hostLabel, toHostName } from '../../contract/host-names.ts';
import { decoded, say } from '../../contract/message.ts';
import { closeMessages, postTest } from '../inbox/inbox.ts';
import { reachOf, wakeAbility } from '../sessions/ability.ts';
import { chooseSession } from '../sessions/choose.ts';
import { isWakeable, openSessions, type SessionRow } from '../sessions/sessions.ts';
import type { WakeRow } from './claim.ts';

const TEXT = 'The user is testing whether this session can be woken. Reply with one short line and do nothing else.';
const POLL_MS = 100;

function refuseUnwakeable({ mio }: Call, host: string | undefined): void {
  const name = toHostName(host);
  if (name && reachOf(name).route === 'next-prompt')
    throw new MioError('unsupported', wakeAbility(mio, name).expectation);
}

function idleSession(call: Call, host: string | undefined, reference: string | undefined): SessionRow {
  refuseUnwakeable(call, host);
  const candidates = host && !reference ? openSessions(call.mio, { host }) : [chooseSession(call, reference)];
  const session = candidates.find((open) => open.state === 'idle' && isWakeable(open)) ?? candidates[0];
  if (!session) {
    throw new MioError(
      'not_found',
      say('No {host} session is open. Start one, send it a prompt, and try again.', { host: hostLabel(host ?? '') }),
    );
  }
  refuseUnwakeable(call, session.host);
  if (session.state !== 'idle') {
    throw new MioError(
      'conflict',
      say('Session {sessionId} is {state}. Try again when it is idle.', {
        sessionId: session.session_id,
        state: say(session.state),
      }),
    );
  }
  return session;
}

export const testWake: Handler<'wakes.test'> = async ({ host, session: reference, timeoutSeconds }, call) => {
  const { store } = call.mio;
  if (readSettings(store).paused) throw new MioError('conflict', say('Mio is paused, so it wakes nobody.'));
  const session = idleSession(call, host, reference);
  const message = postTest(call.mio, session, TEXT);
  const sent = () =>
    store.get<WakeRow>('SELECT * FROM wakes WHERE id = (SELECT wake_id FROM inbox WHERE id = ?)', message.id);
  const deadline = performance.now() + timeoutSeconds * 1000;
  const label = hostLabel(session.host);
  call.progress({ message: `Waking ${label}` });
  while ((sent()?.status ?? 'sent') === 'sent' && performance.now() < deadline && !call.signal.aborted) {
    await sleep(POLL_MS);
  }
  const wake = sent();
  // It must not wake the session long after the user stopped looking.
  if (!wake) closeMessages(store, [message], null);
  const confirmed = wake?.status === 'confirmed';
  const failure = wake
    ? (decoded(wake.problem) ??
      say('The wake was sent, but {label} gave no sign of it. The session may have been closed.', { label }))
    : say('Nothing in this {label} session took the wake. Send it a prompt, or restart it, and try again.', { label });
  return {
    host: session.host,
    sessionId: session.session_id,
    confirmed,
    message: confirmed ? say('{label} woke.', { label }) : failure,
  };
};
