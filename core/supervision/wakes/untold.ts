import { rmSync } from 'node:fs';
import type { Mio } from '../../base/store/mio.ts';
import { dropReceipts } from '../events/receipts.ts';
import { type LeftTelling, leftTellings } from '../events/telling.ts';
import { reopenHandoffs } from '../handoffs/handoffs.ts';
import { reopenMessages } from '../inbox/inbox.ts';
import { reopenWakes } from './evidence.ts';

/** The file goes only once nothing has its stamp, so a death here loses nothing either. */
function takeBack({ store }: Mio, { telling, file }: LeftTelling): void {
  for (let changes = 1; changes > 0; ) {
    store.write('wakes', () => {
      // Messages first, since some are found through their receipts.
      const steps = [reopenMessages, dropReceipts, reopenHandoffs, reopenWakes];
      changes = steps.reduce((sum, undo) => sum + undo(store, telling), 0);
      if (changes === 0) rmSync(file, { force: true });
    });
  }
}

/**
 * Offers again what was taken for an agent and never handed over. Any process may do it, but not inside a write.
 * Returns whether a telling is still open, whose failure nothing would announce.
 */
export function takeBackUntold(mio: Mio): boolean {
  const tellings = leftTellings(mio.machine);
  for (const left of tellings) {
    if (left.state === 'failed') takeBack(mio, left);
    if (left.state === 'through') rmSync(left.file, { force: true });
  }
  return tellings.some(({ state }) => state === 'open');
}
