import { type FSWatcher, watch } from 'node:fs';
import type { Topic } from '../../contract/topics.ts';
import type { Log } from '../system/log.ts';
import type { Store } from './store.ts';

/** How soon a write by another process is noticed at the latest, and the least time between two looks. */
const POLL_MS = 250;
/** A commit shows a moment after its last write to the log. */
const COMMIT_MS = 20;
/** For a file event that got lost. */
const IDLE_POLL_MS = 5000;

export interface ChangeFeed {
  /** The listener runs after the change has committed, never inside a transaction. */
  subscribe(listener: (topics: Topic[]) => void): () => void;
  /** For state that lives outside the database. */
  announce(topic: Topic): void;
  dispose(): void;
}

/**
 * Calls `look` after the database's log was written to: waking four times a second would be most of an idle runtime's cost.
 * Only the log may be watched. On macOS a watch opens its file, and closing one of the others would drop SQLite's locks.
 */
function followLog(path: string, look: () => void): () => void {
  let watcher: FSWatcher | undefined;
  let lookedAt = 0;
  let timer = setTimeout(next, 0);

  /** One event is enough, where a busy writer would send thousands. */
  function written(): void {
    watcher?.close();
    watcher = undefined;
    clearTimeout(timer);
    timer = setTimeout(next, Math.max(COMMIT_MS, lookedAt + POLL_MS - performance.now()));
  }

  function next(): void {
    timer = setTimeout(next, watcher ? IDLE_POLL_MS : POLL_MS);
    try {
      // Windows reports a write only once it has left the cache.
      if (process.platform !== 'win32') watcher ??= watch(path, written).on('error', written);
    } catch {
      // The system has no more watches to give, so polling goes on.
    }
    lookedAt = performance.now();
    look();
  }

  return () => {
    watcher?.close();
    clearTimeout(timer);
  };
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
  const stopFollowing = followLog(`${store.db.name}-wal`, publish);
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
      stopFollowing();
      clearImmediate(scheduled);
      stopListening();
      listeners.clear();
    },
  };
}
