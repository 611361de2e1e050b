import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { encoded, type Message, say } from '../../contract/message.ts';
import { closeMessages, type InboxRow, takeBack, UNHEARD } from '../inbox/inbox.ts';
import { reachOf } from '../sessions/ability.ts';
import { findSession, type SessionRow } from '../sessions/sessions.ts';
import { haltGoals } from '../steering/goals.ts';
import { haltLoops } from '../steering/loops.ts';
import { endSession } from '../tracking/session-states.ts';
import type { WakeRow } from './claim.ts';

/** How long a wake may go without evidence. Later evidence still counts. */
const PATIENCE_MS = 60_000;

/** Records that a wake reached its session, and returns the messages that it thereby delivered. */
export function confirmWake({ store, machine }: Mio, sessionId: string, wakeId: string): InboxRow[] {
  return store.write('wakes', () => {
    const { changes } = store.run(
      "UPDATE wakes SET status = 'confirmed', confirmed_at = ? WHERE id = ? AND session_id = ? AND status != 'confirmed'",
      machine.now(),
      wakeId,
      sessionId,
    );
    if (changes === 0) return [];
    const messages = store.all<InboxRow>(`SELECT * FROM inbox WHERE wake_id = ? AND ${UNHEARD} ORDER BY id`, wakeId);
    closeMessages(store, messages, 'wake');
    return messages;
  });
}

/** A continued turn passes no prompt hook. That the session worked on, unprompted, shows that it heard. */
export function confirmContinuation(mio: Mio, session: SessionRow): void {
  const sql = "SELECT id FROM wakes WHERE session_id = ? AND status != 'confirmed' AND sent_at >= ?";
  const wake = session.state === 'idle' && mio.store.get<WakeRow>(sql, session.session_id, session.state_since);
  if (wake) confirmWake(mio, session.session_id, wake.id);
}

/** Its messages stay undelivered, for the session's next prompt or the project's next session. They wake nobody again. */
export function loseWake(mio: Mio, wake: WakeRow, problem: Message | null): void {
  const { store } = mio;
  store.write('wakes', () => {
    const lose = "UPDATE wakes SET status = 'lost', problem = ? WHERE id = ? AND status = 'sent'";
    if (store.run(lose, problem && encoded(problem), wake.id).changes === 0) return;
    takeBack(store, wake.id, { quietly: true });
    const session = findSession(store, wake.session_id);
    const { route } = reachOf(wake.host);
    // A host holds a wake back while its session is busy.
    if (route === 'next-prompt' || session?.state !== 'idle') return;
    // Codex says nothing when the user quits, and accepts messages for a closed thread.
    if (route === 'queue' && problem === null) return endSession(mio, session);
    const reason = problem ?? say('The session did not answer a wake.');
    haltLoops(mio, wake.session_id, 'paused', reason);
    haltGoals(mio, wake.session_id, reason);
  });
}

/** Those that a failed telling never sent, whose messages can wake again. Call it inside a write. Returns their number. */
export function reopenWakes(store: Store, telling: string): number {
  const unsent = store.all<WakeRow>(
    "UPDATE wakes SET status = 'lost', problem = ? WHERE telling = ? AND status = 'sent' RETURNING *",
    encoded(say('The wake was cut short before it reached the session.')),
    telling,
  );
  for (const { id } of unsent) takeBack(store, id, { quietly: false });
  return unsent.length;
}

/** Where no hook runs, the transcript shows the turn that a wake began. */
function showsInTranscript({ store }: Mio, { session_id, sent_at }: WakeRow): boolean {
  const sql = "SELECT 1 FROM turns WHERE session_id = ? AND origin = 'wake' AND started_at >= ?";
  return !findSession(store, session_id)?.hooked && store.get(sql, session_id, sent_at) !== undefined;
}

/** Settles the wakes that have no hook's evidence. Returns when to look again. */
export function reviewWakes(mio: Mio): number | undefined {
  const now = mio.machine.now();
  const deadlines: number[] = [];
  const unconfirmed = mio.store.all<WakeRow>(
    `SELECT * FROM wakes WHERE status = 'sent' UNION ALL
     SELECT * FROM wakes WHERE status = 'lost' AND problem IS NULL
       AND id IN (SELECT wake_id FROM inbox WHERE ${UNHEARD})`,
  );
  for (const wake of unconfirmed) {
    if (showsInTranscript(mio, wake)) confirmWake(mio, wake.session_id, wake.id);
    // In either direction, since the clock may have been set back.
    else if (wake.status === 'sent' && Math.abs(now - wake.sent_at) >= PATIENCE_MS) loseWake(mio, wake, null);
    else if (wake.status === 'sent') deadlines.push(wake.sent_at + PATIENCE_MS);
  }
  return deadlines.length > 0 ? Math.min(...deadlines) : undefined;
}
