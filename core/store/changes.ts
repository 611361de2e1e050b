import type { Topic } from '../contract/topics.ts';
import type { Log } from '../system/log.ts';
import type { Store } from './store.ts';

/** How soon a write by another process is noticed. One look costs microseconds. */
const POLL_MS = 250;

export interface ChangeFeed {
  /** The listener runs after the change has committed, never inside a transaction. */
  subscribe(listener: (topics: Topic[]) => void): () => void;
  /** For state that lives outside the database. */
  announce(topic: Topic): void;
  dispose(): void;
}

export function startChangeFeed(store: Store, log: Log): ChangeFeed {
  const listeners = new Set<(topics: Topic[]) => void>();
  const announced = new Set<Topic>();
  const seen = new Map<Topic, number>();
  let scheduled: NodeJS.Immediate | undefined;

  function collect(): Topic[] {
    const rows = store.all<{ topic: Topic; revision: number }>('SELECT topic, revision FROM revisions');
    const moved = rows.filter(({ topic, revision }) => seen.get(topic) !== revision);
    for (const { topic, revision } of moved) seen.set(topic, revision);
    const topics = [...new Set([...announced, ...moved.map(({ topic }) => topic)])];
    announced.clear();
    return topics;
  }

  function guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      log.error('Passing on a change failed', error);
    }
  }

  function publish(): void {
    scheduled = undefined;
    guarded(() => {
      const topics = collect();
      if (topics.length > 0) for (const listener of [...listeners]) guarded(() => listener(topics));
    });
  }

  function schedule(): void {
    scheduled ??= setImmediate(publish);
  }

  collect();
  const timer = setInterval(publish, POLL_MS);
  const stopListening = store.onCommit(schedule);
  return {
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    announce(topic) {
      announced.add(topic);
      schedule();
    },
    dispose() {
      clearInterval(timer);
      clearImmediate(scheduled);
      stopListening();
      listeners.clear();
    },
  };
}
