import type { ChangeFeed } from '../../base/store/changes.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Topic } from '../../contract/topics.ts';
import { endTelling, newTelling } from '../events/telling.ts';
import { claimWake, nextWakeAt, type WakeRow } from './claim.ts';
import { reviewWakes } from './evidence.ts';
import { recordLateCalls } from './late-calls.ts';
import { takeBackUntold } from './untold.ts';

const TOPICS: readonly Topic[] = ['events', 'wakes', 'sessions', 'turns', 'settings'];

/** Timers stand still while the machine sleeps, and a `wait` whose lease lapses announces nothing. */
const LONGEST_SLEEP_MS = 30_000;

const RETRY_MS = 2000;

export interface Route {
  /** The sessions that this process answers for. */
  sessions(): string[];
  /** Calls `end` as soon as the wake has left this process, or cannot. */
  send(wake: WakeRow, end: (isThrough: boolean) => void): void;
  /** Other work for each look. Returns when it wants the next. */
  upkeep?(): number | undefined;
}

/** Sends each wake when it falls due. It has no timer while no session has anything coming. */
export function startWaker(mio: Mio, changes: ChangeFeed, route: Route): { look(): void; dispose(): void } {
  const { store, machine, log } = mio;
  let timer: NodeJS.Timeout | undefined;

  function serve(sessionId: string): number | undefined {
    const at = nextWakeAt(mio, sessionId);
    if (at !== undefined && at <= machine.now()) {
      const telling = newTelling();
      const wake = claimWake(mio, sessionId, telling);
      if (wake) route.send(wake, (isThrough) => endTelling(machine, telling, isThrough));
    }
    const held = "SELECT 1 FROM inbox JOIN waits USING (source_id) WHERE session_id = ? AND status = 'pending'";
    return at ?? (store.get(held, sessionId) ? machine.now() + LONGEST_SLEEP_MS : undefined);
  }

  function look(): void {
    clearTimeout(timer);
    try {
      recordLateCalls(mio);
      const recheck = takeBackUntold(mio) ? machine.now() + RETRY_MS : undefined;
      const times = [recheck, route.upkeep?.(), reviewWakes(mio), ...route.sessions().map(serve)];
      const next = Math.min(...times.filter((time) => time !== undefined));
      if (next < Infinity) timer = setTimeout(look, Math.min(Math.max(next - machine.now(), 10), LONGEST_SLEEP_MS));
    } catch (error) {
      log.error('Looking for wakes failed', error);
      timer = setTimeout(look, RETRY_MS);
    }
  }

  const unsubscribe = changes.subscribe((topics) => topics.some((topic) => TOPICS.includes(topic)) && look());
  timer = setTimeout(look);
  return {
    look,
    dispose() {
      unsubscribe();
      clearTimeout(timer);
    },
  };
}
