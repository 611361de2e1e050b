import { rmSync } from 'node:fs';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { dropInjections } from '../../memory/recall-log/log.ts';
import { dropReceipts } from '../events/receipts.ts';
import { type LeftTelling, leftTellings } from '../events/telling.ts';
import { reopenHandoffs } from '../handoffs/handoffs.ts';
import { reopenMessages } from '../inbox/inbox.ts';
import { updateSession } from '../sessions/sessions.ts';
import { reopenWakes } from './evidence.ts';

/** A session that missed its opening or a handoff is greeted again by its next hook. */
function reopenGreetings(store: Store, telling: string): number {
  const dropped = dropInjections(store, telling);
  for (const { sessionId, trigger } of dropped) if (trigger !== 'news') updateSession(store, sessionId, { greeted: 0 });
  return dropped.length;
}

/** The file goes only once nothing has its stamp, so a death here loses nothing either. */
function takeBack({ store }: Mio, { telling, file }: LeftTelling): void {
  for (let changes = 1; changes > 0; ) {
    store.write(['wakes', 'injections'], () => {
      // Messages first, since some are found through their receipts.
      const steps = [reopenMessages, dropReceipts, reopenHandoffs, reopenWakes, reopenGreetings];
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
