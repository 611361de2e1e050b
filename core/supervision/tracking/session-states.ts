import type { TurnEnding } from '../../agents/hooks/protocol.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { EventData } from '../../contract/events.ts';
import { hostLabel } from '../../contract/host-names.ts';
import type { Unworded } from '../../contract/message.ts';
import { type Message, say } from '../../contract/message.ts';
import type { SessionState } from '../../contract/wakes.ts';
import { markRead } from '../events/mark-read.ts';
import { recordEvent } from '../events/record-event.ts';
import { isOpen, isWakeable, type SessionRow, updateSession } from '../sessions/sessions.ts';
import { activeGoal, haltGoals } from '../steering/goals.ts';
import { haltLoops } from '../steering/loops.ts';

/** After a shorter turn the user is probably still looking. */
const LONG_TURN_MS = 60_000;

/** Longer than a host lets a hook run. */
const HOOK_GRACE_MS = 15_000;

/** Once the user has answered a session, its calls for attention no longer count as unread. */
function markAnswered(mio: Mio, { session_id }: SessionRow): void {
  const unread = "SELECT id FROM events WHERE source_id = ? AND source = 'session' AND read_at IS NULL";
  const ids = mio.store.all<{ id: number }>(unread, session_id).map(({ id }) => id);
  if (ids.length > 0) markRead(mio, { ids });
}

function enter(mio: Mio, session: SessionRow, state: SessionState, turnStart: number | null): void {
  const { store, machine } = mio;
  if (state === 'working' && session.state !== 'working') markAnswered(mio, session);
  const since = state === session.state ? session.state_since : machine.now();
  updateSession(store, session.session_id, { state, state_since: since, turn_started_at: turnStart });
}

function tellUser(
  mio: Mio,
  session: SessionRow,
  type: 'agent-waiting' | 'agent-finished',
  what: Message,
  facts: Unworded<EventData> = {},
): void {
  const label = hostLabel(session.host);
  const project = mio.store.get<{ name: string }>('SELECT name FROM projects WHERE id = ?', session.project_id);
  recordEvent(mio, {
    type,
    source: 'session',
    sourceId: session.session_id,
    sourceName: label,
    text: project
      ? say('{label} {what} in {project}.', { label, what, project: project.name })
      : say('{label} {what}.', { label, what }),
    projectId: session.project_id,
    data: { host: session.host, branch: session.branch, ...facts },
  });
}

export function becomeIdle(mio: Mio, session: SessionRow): void {
  enter(mio, session, 'idle', null);
}

/** Keeps the turn's start for the call that says how it ended. */
export function awaitEnding(mio: Mio, session: SessionRow): void {
  enter(mio, session, 'idle', session.turn_started_at);
}

export function beginTurn(mio: Mio, session: SessionRow): void {
  enter(mio, session, 'working', mio.machine.now());
}

/** A background sub-agent can use tools while its session is idle. */
export function carryOn(mio: Mio, session: SessionRow, subagent: boolean): void {
  if (subagent && session.turn_started_at === null) becomeIdle(mio, session);
  else enter(mio, session, 'working', session.turn_started_at ?? mio.machine.now());
}

export function awaitUser(mio: Mio, session: SessionRow): void {
  if (session.state !== 'waiting') tellUser(mio, session, 'agent-waiting', say('is waiting for you'));
  enter(mio, session, 'waiting', session.turn_started_at);
}

export function endTurn(mio: Mio, session: SessionRow, ending: TurnEnding, { notify }: { notify: boolean }): void {
  const { session_id: id, turn_started_at: started } = session;
  if (ending === 'failure') {
    const reason = say('The turn ended with a provider or quota error.');
    haltLoops(mio, id, 'paused', reason);
    haltGoals(mio, id, reason);
  }
  if (ending === 'aborted') haltGoals(mio, id, say('The user interrupted the turn.'));
  const took = started === null ? 0 : mio.machine.now() - started;
  if (notify && ending !== 'aborted' && took >= LONG_TURN_MS && !activeGoal(mio.store, id)) {
    const minutes = Math.round(took / 60_000);
    const how =
      ending === 'success'
        ? say('finished after {minutes} min', { minutes })
        : say('stopped with an error after {minutes} min', { minutes });
    tellUser(mio, session, 'agent-finished', how, { ending, minutes });
  }
  becomeIdle(mio, session);
}

export function endSession(mio: Mio, session: SessionRow): void {
  mio.store.write('sessions', () => {
    enter(mio, session, 'gone', null);
    haltLoops(mio, session.session_id, 'stopped', say('Its session ended.'));
    haltGoals(mio, session.session_id, say('Its session ended.'));
  });
}

/** The end of the session's turn as its transcript shows it, and from when that counts though no hook has reported it. */
function unreportedEnd({ store }: Mio, session: SessionRow): { outcome: TurnEnding; dueAt: number } | undefined {
  if (session.turn_started_at === null) return undefined;
  const turn = store.get<{ outcome: TurnEnding; ended_at: number }>(
    `SELECT * FROM (SELECT outcome, ended_at FROM turns WHERE session_id = ? AND agent_id IS NULL
       ORDER BY started_at DESC LIMIT 1)
     WHERE outcome IN ('success', 'failure', 'aborted') AND ended_at >= ?`,
    session.session_id,
    session.seen_at,
  );
  if (!turn) return undefined;
  if (turn.outcome !== 'success') return { outcome: turn.outcome, dueAt: 0 };
  // The hook knows better, so this is only for one that was killed, and only where a wake hangs on it.
  const isNeeded = session.state === 'working' && isWakeable(session);
  return isNeeded ? { outcome: turn.outcome, dueAt: turn.ended_at + HOOK_GRACE_MS } : undefined;
}

/**
 * Catches up with what no hook reported: a host that was killed, or a turn whose end shows only in the transcript, as
 * after an API error in Codex or a cancel in Gemini. Returns when to do so again.
 */
export function reconcileSessions(mio: Mio): number {
  const { store, machine } = mio;
  const live = () => store.all<SessionRow>("SELECT * FROM agent_sessions WHERE state != 'gone'");
  const dueAt = (session: SessionRow) => (isOpen(mio, session) ? (unreportedEnd(mio, session)?.dueAt ?? Infinity) : 0);
  const next = Math.min(...live().map(dueAt));
  if (next > machine.now()) return next;
  store.write('sessions', () => {
    for (const session of live().filter((one) => dueAt(one) <= machine.now())) {
      const ending = isOpen(mio, session) && unreportedEnd(mio, session);
      if (ending) endTurn(mio, session, ending.outcome, { notify: !session.headless });
      else endSession(mio, session);
    }
  });
  // Its own write brings the next look.
  return Infinity;
}
