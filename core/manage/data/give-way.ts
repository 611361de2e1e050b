// Long pieces of work, done so that an agent's write does not wait for all of one.
import { setImmediate, setTimeout } from 'node:timers/promises';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { GIVE_WAY_MS, takeKnock } from '../../base/store/write-lock.ts';
import { readTombstones } from '../../base/tombstones/tombstones.ts';
import type { Topic } from '../../contract/topics.ts';
import { indexingTogether } from '../../memory/index/entries.ts';

/** Of a transaction's steps. Indexing what they stored and committing take about half as long again. */
const SLICE_MS = 30;

/** Between two transactions. */
export async function giveWay(store: Store): Promise<void> {
  await (takeKnock(store.db) ? setTimeout(GIVE_WAY_MS) : setImmediate());
}

/** Work that yields wherever a transaction may end. */
export type Steps = Generator<unknown, void>;

export function allAtOnce(steps: Steps): void {
  while (!steps.next().done);
}

/** Takes steps for a short while, inside a write. Answers whether any are left. */
export function takeSlice(store: Store, steps: Steps): boolean {
  const deadline = performance.now() + SLICE_MS;
  return indexingTogether(store, () => {
    while (!steps.next().done) if (performance.now() > deadline) return true;
    return false;
  });
}

/** Takes the steps in short transactions. */
export async function inSlices({ store, machine }: Mio, topics: readonly Topic[], steps: Steps): Promise<void> {
  for (;;) {
    // Many steps consult them, and a long file is better parsed before the lock is taken.
    readTombstones(machine);
    if (!store.write(topics, () => takeSlice(store, steps))) return;
    await giveWay(store);
  }
}
