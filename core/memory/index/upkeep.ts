import type { Store } from '../../base/store/store.ts';
import { RECORD_TYPES } from '../../contract/record-types.ts';

/** Rewrites the full-text index, which otherwise keeps the words of unindexed records until its next merge. */
export function scrubIndex(store: Store): void {
  store.write([], () => {
    for (const type of RECORD_TYPES) store.run(`INSERT INTO ${type}_index (${type}_index) VALUES ('optimize')`);
    store.run('DELETE FROM search_totals WHERE records = 0');
  });
}
