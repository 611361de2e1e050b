import type { Store } from '../../base/store/store.ts';
import { RECORD_TYPES } from '../../contract/record-types.ts';

const PAGES_PER_STEP = 16;

/** Answers whether there was anything to merge. A negative number of pages begins to merge all segments into one. */
function merge(store: Store, index: string, pages: number): boolean {
  const changes = () => store.get<{ n: number }>('SELECT total_changes() AS n')?.n ?? 0;
  const before = changes();
  store.run(`INSERT INTO ${index} (${index}, rank) VALUES ('merge', ?)`, BigInt(pages));
  return changes() - before > 1;
}

/**
 * Rewrites the full-text index, which otherwise keeps the words of unindexed records until its next merge. Take each step
 * inside a write.
 */
export function* scrubbing(store: Store): Generator<void, void> {
  for (const index of RECORD_TYPES.map((type) => `${type}_index`)) {
    // By default, a merge of fewer than four segments would be left half done.
    store.run(`INSERT INTO ${index} (${index}, rank) VALUES ('usermerge', 2)`);
    merge(store, index, -PAGES_PER_STEP);
    do yield;
    while (merge(store, index, PAGES_PER_STEP));
  }
  store.run('DELETE FROM search_totals WHERE records = 0');
}

/** The same in one transaction. */
export function scrubIndex(store: Store): void {
  store.write([], () => [...scrubbing(store)]);
}
