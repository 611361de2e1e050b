import type { StartService } from '../../base/operations/service.ts';
import { tombstoneBytes } from '../../base/tombstones/tombstones.ts';
import { readState } from './ledger.ts';
import { isLinked } from './link.ts';

const MINUTE_MS = 60_000;

/** Start-up is busy enough, and a working agent changes its turn many times a second. */
const SOON_MS = 30_000;
const ROUND_MS = 5 * MINUTE_MS;
const LONGEST_WAIT_MS = 30 * MINUTE_MS;

/** Syncs soon after a change, now and then without one, and ever more rarely while that fails. */
export const startSync: StartService = ({ mio, changes }) => {
  const stopped = new AbortController();
  let agent: { SSH_AUTH_SOCK?: string } = {};
  let failures = 0;
  let next: { timer: NodeJS.Timeout; waitMs: number } | undefined;
  let running: Promise<void> | undefined;

  function schedule(waitMs: number): void {
    if (running || stopped.signal.aborted || (next && next.waitMs <= waitMs) || !isLinked(mio.machine)) return;
    clearTimeout(next?.timer);
    next = { timer: setTimeout(start, waitMs), waitMs };
  }

  function hasNews(): boolean {
    const state = readState(mio.store);
    if (!state) return false;
    const hasForgotten = state.forgotten_bytes !== tombstoneBytes(mio.machine);
    return state.terms === null || hasForgotten || mio.store.get('SELECT 1 FROM sync_outbox') !== undefined;
  }

  /** Answers how long to wait for the next. */
  async function sync(): Promise<number> {
    try {
      const { syncOnce } = await import('./sync.ts');
      await syncOnce({ mio, env: agent, signal: stopped.signal, progress() {} });
      failures = 0;
      return hasNews() ? SOON_MS : ROUND_MS;
    } catch {
      // The status has the reason.
      return Math.min(MINUTE_MS * 2 ** failures++, LONGEST_WAIT_MS);
    }
  }

  function start(): void {
    next = undefined;
    running = sync().then((waitMs) => {
      running = undefined;
      schedule(waitMs);
    });
  }

  schedule(SOON_MS);
  const unsubscribe = changes.subscribe((topics) => {
    // The user has set sync up again, or synced by hand.
    if (topics.includes('sync') && !running && !readState(mio.store)?.problem) failures = 0;
    if (failures > 0) return;
    if (topics.includes('settings') || hasNews()) schedule(SOON_MS);
    else if (topics.includes('sync')) schedule(ROUND_MS);
  });
  return {
    // An ssh agent's socket changes with each login.
    meet({ env: { SSH_AUTH_SOCK } }) {
      if (SSH_AUTH_SOCK) agent = { SSH_AUTH_SOCK };
    },
    async dispose() {
      unsubscribe();
      stopped.abort();
      clearTimeout(next?.timer);
      await running;
    },
  };
};
