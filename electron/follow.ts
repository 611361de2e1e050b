import type { MioEvent } from '../core/contract/events.ts';
import type { Invoke } from '../core/contract/operations.ts';
import type { Topic } from '../core/contract/topics.ts';
import type { Snapshot } from './tray-model.ts';

const SHOWN_TOPICS: readonly Topic[] = ['settings', 'jobs', 'watches', 'events', 'approvals', 'memory'];

/** A busy job changes its record many times a second, and the tray need not follow each. */
const MIN_GAP_MS = 250;

interface Follower {
  /** Without topics, reads in any case. */
  refresh(topics?: Topic[]): void;
}

interface Listeners {
  onRead(snapshot: Snapshot, events: MioEvent[]): void;
  onError(error: unknown): void;
}

/** Reads what the tray shows, and the events since the last read. Those from before the first are only in the inbox. */
export function followRuntime(invoke: Invoke, { onRead, onError }: Listeners): Follower {
  let cursor: number | undefined;
  let busy = false;
  let stale = false;

  async function read(): Promise<void> {
    const [settings, { jobs }, { stacks }, watches, { episodes }, { approvals }, { proposals }, page] =
      await Promise.all([
        invoke('settings.get', {}),
        invoke('jobs.list', { running: true }),
        invoke('stacks.list', {}),
        invoke('watches.summary', {}),
        invoke('episodes.list', { states: ['open'], limit: 10 }),
        invoke('approvals.list', {}),
        invoke('learn.waiting', {}),
        invoke('events.list', cursor === undefined ? { limit: 1 } : { since: cursor, limit: 1000 }),
      ]);
    const events = cursor === undefined ? [] : page.events;
    stale ||= cursor !== undefined && page.more;
    cursor = page.next;
    onRead({ settings, jobs, stacks, watches, episodes, approvals, proposals }, events);
  }

  function refresh(topics?: Topic[]): void {
    if (topics && !topics.some((topic) => SHOWN_TOPICS.includes(topic))) return;
    stale = busy;
    if (busy) return;
    busy = true;
    void read()
      .catch(onError)
      .finally(() =>
        setTimeout(() => {
          busy = false;
          if (stale) refresh();
        }, MIN_GAP_MS),
      );
  }

  return { refresh };
}
