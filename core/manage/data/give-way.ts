import { setImmediate, setTimeout } from 'node:timers/promises';
import type { Store } from '../../base/store/store.ts';
import { GIVE_WAY_MS, takeKnock } from '../../base/store/write-lock.ts';

/** Between two transactions of a long piece of work, so that an agent's write does not wait for all of it. */
export async function giveWay(store: Store): Promise<void> {
  await (takeKnock(store.db) ? setTimeout(GIVE_WAY_MS) : setImmediate());
}
