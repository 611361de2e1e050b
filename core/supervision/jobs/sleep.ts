import type { Machine } from '../../base/system/machine.ts';
import type { Journal } from './journal.ts';

/** The sweep comes every few seconds, so a longer gap means that the machine slept or its clock was set. */
const SLEEP_MS = 20_000;

/** A job's time runs only while the machine does. The returned function moves its timeout by any sleep since the last call. */
export function sleepDiscounter(machine: Machine, journal: Journal): () => void {
  let awakeAt = machine.now();
  return () => {
    const gap = machine.now() - awakeAt;
    awakeAt += gap;
    const { timeout_at } = journal.row;
    if (timeout_at !== null && Math.abs(gap) > SLEEP_MS) journal.save({ timeout_at: Math.round(timeout_at + gap) });
  };
}
