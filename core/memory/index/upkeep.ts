// A deletion leaves a mark in the full-text index, which spells the deleted word. FTS5 drops such marks only in a merge
// into a new top level, and makes one only for segments that lie on different levels.
import type { Store } from '../../base/store/store.ts';
import type { RecordType } from '../../contract/memory.ts';
import { RECORD_TYPES } from '../../contract/record-types.ts';

const PAGES_PER_STEP = 16;
/** Up to about this size, a new segment can draw all the others onto its level. */
const FEW_PAGES = 8;

/** Answers whether there was anything to merge. A negative number of pages begins to merge all segments into one. */
function merge(store: Store, index: string, pages: number): boolean {
  const changes = () => store.get<{ n: number }>('SELECT total_changes() AS n')?.n ?? 0;
  const before = changes();
  store.run(`INSERT INTO ${index} (${index}, rank) VALUES ('merge', ?)`, BigInt(pages));
  return changes() - before > 1;
}

/** Until no level has two segments. Answers whether one had. */
function* merging(store: Store, index: string): Generator<void, boolean> {
  let hasMerged = false;
  while (merge(store, index, PAGES_PER_STEP)) {
    hasMerged = true;
    yield;
  }
  return hasMerged;
}

/** No entry has the id 0. */
function addToLowestLevel(store: Store, index: string): void {
  store.run(`INSERT INTO ${index} (rowid, terms) VALUES (0, '_')`);
  store.run(`INSERT INTO ${index} (${index}, rowid, terms) VALUES ('delete', 0, '_')`);
}

function rebuild(store: Store, type: RecordType): void {
  store.run(`INSERT INTO ${type}_index (${type}_index) VALUES ('delete-all')`);
  store.run(`INSERT INTO ${type}_index (rowid, terms) SELECT id, shelf || terms FROM ${type}_terms ORDER BY id`);
}

function* scrubbingOne(store: Store, type: RecordType): Generator<void, void> {
  const index = `${type}_index`;
  // By default, a merge of fewer than four segments would be left half done.
  store.run(`INSERT INTO ${index} (${index}, rank) VALUES ('usermerge', 2)`);
  const hasMerged = yield* merging(store, index);
  if (!store.get(`SELECT 1 FROM ${index}_data LIMIT 1 OFFSET ${FEW_PAGES}`)) return rebuild(store, type);
  // That may have left a single segment, with the marks in it.
  if (hasMerged) addToLowestLevel(store, index);
  merge(store, index, -PAGES_PER_STEP);
  yield;
  yield* merging(store, index);
}

/** Rewrites the full-text index without the words of unindexed records. Take each step inside a write. */
export function* scrubbing(store: Store): Generator<void, void> {
  for (const type of RECORD_TYPES) yield* scrubbingOne(store, type);
  store.run('DELETE FROM search_totals WHERE records = 0');
}

/** The same in one transaction. */
export function scrubIndex(store: Store): void {
  store.write([], () => [...scrubbing(store)]);
}
