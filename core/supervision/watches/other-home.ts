import type { Mio } from '../../base/store/mio.ts';
import { say } from '../../contract/message.ts';
import { commit } from './commit.ts';
import { selectWatches, UNCLOSED } from './rows.ts';
import { Step } from './rules.ts';

/** A copy of `MIO_HOME` would run each check a second time, and end the original's runs as abandoned. */
export function disownWatches(mio: Mio): void {
  for (const watch of selectWatches(mio.store, `${UNCLOSED} AND finished_at IS NULL`)) {
    const step = new Step(watch, mio.machine.now()).close();
    step.watch.detail = say('It belongs to the home that this one was copied from.');
    commit(mio, step);
  }
}
