import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import { newId } from '../../base/system/ids.ts';
import type { Wake, WakeReason } from '../../contract/wakes.ts';
import { holdTelling } from '../events/telling.ts';
import { collectEvents, type InboxRow, markSent, pendingFor } from '../inbox/inbox.ts';
import { findSession, isOpen, type SessionRow } from '../sessions/sessions.ts';
import { activeGoal, nudge } from '../steering/goals.ts';
import { activeLoops, type LoopRow, latestTick, loopBody, passTick } from '../steering/loops.ts';
import { eventsBody, wakeText } from './wording.ts';

export interface WakeRow {
  id: string;
  host: string;
  session_id: string;
  project_id: string | null;
  reason: WakeReason;
  text: string;
  status: Wake['status'];
  problem: string | null;
  sent_at: number;
  confirmed_at: number | null;
}

export const HOURLY_LIMIT = 20;
const HOUR_MS = 3_600_000;

/** Events that come together share a wake, and a host gets a moment to finish its turn. */
const BATCH_MS = 1000;

/** Between two wakes for events. */
const COOLDOWN_MS = 5000;

/** Between two wakes for one job's output. */
const PACE_MS = 60_000;

/** A later tick, as after the machine's sleep, is skipped. */
const TICK_GRACE_MS = 15_000;

/** The next wake for a session, and the time from which it may be sent. */
interface Plan {
  at: number;
  /** Runs inside the write that records the wake. */
  compose(wakeId: string): { reason: WakeReason; body: string | undefined };
}

/** When a pause that began at `start` ends. One that has yet to begin is from before the clock was set back, and over. */
function after({ machine }: Mio, start: number | null | undefined, pause: number): number {
  return start && start <= machine.now() ? start + pause : 0;
}

/** When the limits next allow a wake that carries this message. */
function allowedAt(mio: Mio, message: InboxRow, sentTimes: number[]): number {
  if (message.reason === 'test') return 0;
  const { time } = mio.store.get<{ time: number | null }>(
    `SELECT max(sent_at) AS time FROM inbox JOIN wakes ON wakes.id = wake_id
     WHERE source_id = ? AND urgency = 'paced' AND sent_at <= ?`,
    message.source_id,
    mio.machine.now(),
  ) ?? { time: null };
  // Output may use only half of the hour's wakes, which leaves the rest for verdicts.
  const [pause, limit] = message.urgency === 'paced' ? [PACE_MS, HOURLY_LIMIT / 2] : [0, HOURLY_LIMIT];
  return Math.max(
    after(mio, message.created_at, BATCH_MS),
    after(mio, sentTimes[0], COOLDOWN_MS),
    after(mio, sentTimes[limit - 1], HOUR_MS),
    after(mio, time, pause),
  );
}

function planMessages(mio: Mio, { session_id: id, state_since }: SessionRow): Plan | undefined {
  const { store } = mio;
  const messages = pendingFor(mio, id);
  const urgent = messages.filter(({ urgency }) => urgency !== 'quiet');
  if (urgent.length === 0) return undefined;
  const sql = `SELECT sent_at FROM wakes WHERE session_id = ? AND reason = 'event' AND sent_at <= ?
     ORDER BY sent_at DESC LIMIT ?`;
  const sentTimes = store.all<WakeRow>(sql, id, mio.machine.now(), HOURLY_LIMIT).map(({ sent_at }) => sent_at);
  return {
    at: Math.max(
      after(mio, state_since, BATCH_MS),
      Math.min(...urgent.map((message) => allowedAt(mio, message, sentTimes))),
    ),
    compose(wakeId) {
      markSent(store, messages, wakeId);
      const texts = messages.map(({ text }) => text);
      const isTest = messages.every(({ reason }) => reason === 'test');
      return isTest ? { reason: 'test', body: texts[0] } : { reason: 'event', body: eventsBody(texts) };
    },
  };
}

function planGoal(mio: Mio, session: SessionRow): Plan | undefined {
  const goal = session.planning ? undefined : activeGoal(mio.store, session.session_id);
  return (
    goal && {
      at: after(mio, session.state_since, BATCH_MS),
      compose: () => ({ reason: 'goal', body: nudge(mio, goal) }),
    }
  );
}

/** Whether the session was free when a due loop's latest tick fell, and still is. */
export function takesTick(mio: Mio, session: SessionRow, loop: LoopRow): boolean {
  const { store, machine } = mio;
  const tick = latestTick(loop, machine.now());
  const isFree = session.state === 'idle' && !session.planning && !activeGoal(store, session.session_id);
  return isFree && after(mio, session.state_since, 0) <= tick && machine.now() - tick < TICK_GRACE_MS;
}

function planLoop(mio: Mio, session: SessionRow, loop: LoopRow): Plan {
  const now = mio.machine.now();
  const isMissed = loop.next_at <= now && !takesTick(mio, session, loop);
  return {
    at: isMissed ? latestTick(loop, now) + loop.interval_ms : loop.next_at,
    compose() {
      passTick(mio, loop, { ran: true });
      return { reason: 'loop', body: loopBody(loop) };
    },
  };
}

function planWake(mio: Mio, sessionId: string): (Plan & { session: SessionRow }) | undefined {
  const { store, machine } = mio;
  // First, since news that is waiting keeps a silent session open.
  collectEvents(mio);
  const session = findSession(store, sessionId);
  if (session?.state !== 'idle' || !isOpen(mio, session) || readSettings(store).paused) return undefined;
  if (store.get("SELECT 1 FROM wakes WHERE session_id = ? AND status = 'sent'", sessionId)) return undefined;
  const loops = activeLoops(store, sessionId).map((loop) => planLoop(mio, session, loop));
  const plans = [planMessages(mio, session), planGoal(mio, session), ...loops].filter((plan) => plan !== undefined);
  const plan = plans.find(({ at }) => at <= machine.now()) ?? plans.sort((a, b) => a.at - b.at)[0];
  return plan && { ...plan, session };
}

/** When `claimWake` will next have something for this session, if nothing changes. */
export function nextWakeAt(mio: Mio, sessionId: string): number | undefined {
  return planWake(mio, sessionId)?.at;
}

function record({ store, machine }: Mio, session: SessionRow, plan: Plan, telling: string): WakeRow | undefined {
  const id = newId('wake');
  const { reason, body } = plan.compose(id);
  if (body === undefined) return undefined;
  holdTelling(machine, telling);
  return store.get(
    `INSERT INTO wakes (id, host, session_id, project_id, reason, text, status, sent_at, telling)
     VALUES (@id, @host, @session_id, @project_id, @reason, @text, 'sent', @now, @telling) RETURNING *`,
    { ...session, id, reason, text: wakeText(body, id), now: machine.now(), telling },
  );
}

/** Takes the wake that is due for an idle session. The caller must send it, and then end the telling. */
export function claimWake(mio: Mio, sessionId: string, telling: string): WakeRow | undefined {
  return mio.store.write('wakes', () => {
    const plan = planWake(mio, sessionId);
    return plan && plan.at <= mio.machine.now() ? record(mio, plan.session, plan, telling) : undefined;
  });
}

/** For a host that cannot be woken, but lets the hook at a turn's end begin another. */
export function claimNudge(mio: Mio, session: SessionRow, telling: string): WakeRow | undefined {
  if (!activeGoal(mio.store, session.session_id)) return undefined;
  return mio.store.write('wakes', () => {
    const plan = planGoal(mio, session);
    return plan && record(mio, session, plan, telling);
  });
}
