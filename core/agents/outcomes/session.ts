import type { Store } from '../../base/store/store.ts';
import type { TurnStep, Verification } from '../../contract/turns.ts';
import { CheckLedger, type CheckRun, type LedgerEntry } from './ledger.ts';
import { Outcomes } from './outcomes.ts';

export type CheckResult = Pick<CheckRun, 'command' | 'passed' | 'exitCode' | 'error'> & { turnId: string };

export interface SessionChecks {
  verification: Verification;
  last: CheckResult | null;
  /** Those that no later pass has cleared, oldest first. */
  failing: CheckResult[];
}

interface CheckedTurn {
  id: string;
  started_at: number;
  cwd: string | null;
  checks: string | null;
  steps: string | null;
}

/** For a turn that was stored without its checks, and whose transcript is gone. */
export function checksOfSteps(steps: readonly TurnStep[], folder?: string): CheckLedger {
  const outcomes = new Outcomes(folder);
  steps.forEach((step, place) => {
    const moment = { place, after: 0 };
    if (step.type === 'edit') outcomes.edited([step.path], moment);
    if (step.type !== 'command') return;
    const { command, exitCode, error } = step;
    outcomes.ran({ line: command, stored: command, exitCode, output: error, error: () => error ?? '' }, moment);
  });
  return outcomes.ledger;
}

function entriesOf({ checks, steps, cwd }: CheckedTurn): LedgerEntry[] {
  return checks === null ? checksOfSteps(JSON.parse(steps ?? '[]'), cwd ?? undefined).entries : JSON.parse(checks);
}

/** Judges a session's checks and edits as those of one turn, with its sub-agents' in the order of their times. */
export function sessionChecks(store: Store, sessionId: string): SessionChecks {
  const turns = store.all<CheckedTurn>(
    `SELECT id, started_at, cwd, checks, iif(checks IS NULL, steps, NULL) AS steps FROM turns
     WHERE session_id = ? AND NOT undone AND checks IS NOT '[]' ORDER BY started_at, seq`,
    sessionId,
  );
  const timed = turns.flatMap((turn) =>
    entriesOf(turn).map((entry) => ({ entry, time: turn.started_at + entry.after, turnId: turn.id })),
  );
  const turnIds = new Map(timed.map(({ entry, turnId }) => [entry, turnId]));
  const toResult = (run: CheckRun): CheckResult => {
    const { command, passed, exitCode, error } = run;
    return { command, passed, exitCode, error, turnId: turnIds.get(run) ?? '' };
  };
  const ledger = new CheckLedger();
  for (const { entry, time } of timed.sort((left, right) => left.time - right.time)) ledger.add(entry, time);
  const { verification, last, failing } = ledger;
  // Each check of a chain has its own entry.
  const commands = new Map(failing.map((run) => [run.command, toResult(run)]));
  return { verification, last: last ? toResult(last) : null, failing: [...commands.values()] };
}
