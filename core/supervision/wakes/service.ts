import { type FSWatcher, watch } from 'node:fs';
import type { StartService } from '../../base/operations/service.ts';
import type { Mio } from '../../base/store/mio.ts';
import { DAY_MS } from '../../base/system/time.ts';
import { collectEvents, siftInbox } from '../inbox/inbox.ts';
import { findSession } from '../sessions/sessions.ts';
import { dropEndedChecks } from '../steering/goal-checks.ts';
import { followClockBack, type LoopRow, passTick } from '../steering/loops.ts';
import { reconcileSessions } from '../tracking/session-states.ts';
import { takesTick, type WakeRow } from './claim.ts';
import { deleteHistory } from './erase.ts';
import { loseWake } from './evidence.ts';
import { lateCallsFolder } from './late-calls.ts';
import { queuedSessions, queueWake } from './queue.ts';
import { testWake } from './trial.ts';
import { startWaker } from './waker.ts';

const HISTORY_MS = 90 * DAY_MS;

/** How long a session's waiter gets to take a tick before the runtime looks again. */
const TAKING_MS = 1000;

/** Passes over the ticks that their sessions cannot take, and returns when the next falls. */
function skipTicks(mio: Mio): number | undefined {
  const { store, machine } = mio;
  const active = () => store.all<LoopRow>("SELECT * FROM loops WHERE status = 'active' ORDER BY next_at");
  for (const loop of active()) followClockBack(mio, loop);
  const missed = () =>
    active().filter((loop) => {
      const session = findSession(store, loop.session_id);
      return loop.next_at <= machine.now() && !(session && takesTick(mio, session, loop));
    });
  if (missed().length > 0) {
    store.write('wakes', () => {
      for (const loop of missed()) passTick(mio, loop, { ran: false });
    });
  }
  const [next] = active();
  return next && Math.max(next.next_at, machine.now() + TAKING_MS);
}

function deleteOldHistory(mio: Mio): void {
  const { store, machine } = mio;
  siftInbox(mio);
  store.write([], () => deleteHistory(store, { before: machine.now() - HISTORY_MS }));
  dropEndedChecks(mio);
}

/** Without this watch, a late call is recorded at the next change, such as a job's end. */
function onLateCall({ machine, log }: Mio, listener: () => void): FSWatcher | undefined {
  const complain = (error: unknown) => log.error("Hooks' late calls cannot be watched for", error);
  try {
    return watch(lateCallsFolder(machine), listener).on('error', complain);
  } catch (error) {
    complain(error);
    return undefined;
  }
}

/** Wakes the sessions that hold no process of Mio's, and keeps sessions, loops and wakes up to date. */
export const startWakes = (({ mio, changes }) => {
  let tidiedAt = 0;
  let stopped = false;

  async function send(wake: WakeRow, onLeft: () => void): Promise<void> {
    const problem = await queueWake(mio, wake, onLeft);
    if (problem && !stopped) loseWake(mio, wake, problem);
    onLeft();
  }

  const waker = startWaker(mio, changes, {
    sessions: () => queuedSessions(mio),
    send: (wake, end) =>
      send(wake, () => end(true)).catch((error) => mio.log.error('A failed wake could not be recorded', error)),
    upkeep() {
      if (mio.machine.now() - tidiedAt > DAY_MS) {
        deleteOldHistory(mio);
        tidiedAt = mio.machine.now();
      }
      collectEvents(mio);
      return Math.min(reconcileSessions(mio), skipTicks(mio) ?? Infinity);
    },
  });
  const lateCalls = onLateCall(mio, waker.look);
  // Forgetting a project deletes its goals.
  const unsubscribe = changes.subscribe((topics) => topics.includes('projects') && dropEndedChecks(mio));
  return {
    handlers: { 'wakes.test': testWake },
    dispose() {
      unsubscribe();
      lateCalls?.close();
      stopped = true;
      waker.dispose();
    },
  };
}) satisfies StartService;
