import type { Verification } from '../../contract/turns.ts';
import type { Check } from './check-command.ts';
import { covers } from './covers.ts';

export interface CheckRun {
  type: 'check';
  /** Milliseconds from the start of its turn to its own. */
  after: number;
  command: string;
  passed: boolean;
  exitCode: number | null;
  error?: string;
  check: Check;
  /** What a project's script ran. */
  ran: Check[];
}

export type LedgerEntry = CheckRun | { type: 'edit'; after: number };

const MAX_ENTRIES = 60;

function clears(pass: LedgerEntry, failure: LedgerEntry): boolean {
  if (pass.type !== 'check' || !pass.passed || failure.type !== 'check' || failure.passed) return false;
  const isCovered = (failed: Check) => [pass.check, ...pass.ran].some((passed) => covers(passed, failed));
  return isCovered(failure.check) || (failure.ran.length > 0 && failure.ran.every(isCovered));
}

const isFailure = (entry: LedgerEntry): entry is CheckRun => entry.type === 'check' && !entry.passed;

/**
 * All that still bears on a verdict: the last edit, the failures that nothing has cleared, and the last pass of each
 * check, which may yet clear a failure of an earlier turn.
 */
export class CheckLedger {
  #kept: { entry: LedgerEntry; key: string; place: number }[] = [];

  /** `place` is its order among the others. A check in the background ends after those that began later. */
  add(entry: LedgerEntry, place: number): void {
    const key = entry.type === 'edit' ? '' : JSON.stringify([entry.passed, entry.check]);
    const later = this.#kept.filter((other) => other.place > place);
    if (later.some((other) => other.key === key || clears(other.entry, entry))) return;
    const earlier = this.#kept.filter(
      (other) => other.place <= place && other.key !== key && !clears(entry, other.entry),
    );
    this.#kept = [...earlier, { entry, key, place }, ...later];
    if (this.#kept.length <= MAX_ENTRIES) return;
    const pass = this.#kept.findIndex((other) => other.entry.type === 'check' && other.entry.passed);
    this.#kept.splice(pass >= 0 && pass < MAX_ENTRIES / 2 ? pass : this.#kept.findIndex((other) => other.key), 1);
  }

  get entries(): LedgerEntry[] {
    return this.#kept.map(({ entry }) => entry);
  }

  get failing(): CheckRun[] {
    return this.entries.filter(isFailure);
  }

  get last(): CheckRun | undefined {
    return this.entries.findLast((entry) => entry.type === 'check');
  }

  get verification(): Verification {
    if (this.failing.length > 0) return 'failed';
    if (!this.last) return 'unchecked';
    return this.#kept.at(-1)?.entry.type === 'edit' ? 'stale' : 'passed';
  }
}
