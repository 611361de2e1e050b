import type { ChangeFeed } from '../../base/store/changes.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Topic } from '../../contract/topics.ts';
import { claimWake, nextWakeAt, type WakeRow } from './claim.ts';
import { reviewWakes } from './evidence.ts';
import { recordLateCalls } from './late-calls.ts';
import { takeBackUntold } from './telling.ts';

const TOPICS: readonly Topic[] = ['events', 'wakes', 'sessions', 'turns', 'settings'];

/** Timers stand still while the machine sleeps, and a `wait` that was killed announces nothing. */
const LONGEST_SLEEP_MS = 30_000;

const RETRY_MS = 2000;

interface Route {
  /** The sessions that this process answers for. */
  sessions(): string[];
  send(wake: WakeRow): void;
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
      const wake = claimWake(mio, sessionId);
      if (wake) route.send(wake);
    }
    const held = "SELECT 1 FROM inbox JOIN waits USING (source_id) WHERE session_id = ? AND status = 'pending'";
    return at ?? (store.get(held, sessionId) ? machine.now() + LONGEST_SLEEP_MS : undefined);
  }

  function look(): void {
    clearTimeout(timer);
    try {
      recordLateCalls(mio);
      takeBackUntold(mio);
      const times = [route.upkeep?.(), reviewWakes(mio), ...route.sessions().map(serve)];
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
