// Drops a workaround once its plain way has worked. Turns are stored in any order, so both sides look for the other.

import { hasPassed, hidesExitCode } from '../../agents/turns/command-steps.ts';
import { type Call, callsIn } from '../../base/shell/typed-calls.ts';
import type { Store } from '../../base/store/store.ts';
import type { TurnStep } from '../../contract/turns.ts';
import type { FixRow } from './fixes.ts';
import { isPlainWay, type Swap } from './swap.ts';
import { swapIn } from './workarounds.ts';

const MAX_LATER_TURNS = 2000;

interface Moment {
  project_id: string | null;
  started_at: number;
}

function provenCalls(steps: TurnStep[]): Call[] {
  return steps.flatMap((step) => {
    if (step.type !== 'command' || !hasPassed(step)) return [];
    return step.verdict || !hidesExitCode(step.command) ? callsIn(step.command) : [];
  });
}

const workedIn = (steps: TurnStep[], swap: Swap) => provenCalls(steps).some((call) => isPlainWay(call, swap));

/** For a new fix. `rest` is what followed it in its own turn. */
export function isOutgrown(store: Store, { project_id, started_at }: Moment, swap: Swap, rest: TurnStep[]): boolean {
  if (workedIn(rest, swap)) return true;
  const values = { project_id, started_at, plain: JSON.stringify(swap.plain) };
  // What came after the next such fix has been gone through for that one.
  const next = store.get<{ outgrown: number; created_at: number }>(
    `SELECT outgrown, created_at FROM fixes WHERE project_id IS @project_id AND plain = @plain AND created_at > @started_at
     ORDER BY created_at LIMIT 1`,
    values,
  );
  if (next?.outgrown) return true;
  const later = store.all<{ steps: string }>(
    `SELECT steps FROM (SELECT steps FROM turns WHERE project_id IS @project_id AND started_at > @started_at
       AND started_at <= @until AND NOT undone ORDER BY started_at DESC LIMIT ${MAX_LATER_TURNS})
     WHERE instr(steps, @words)`,
    {
      ...values,
      until: next?.created_at ?? Number.MAX_SAFE_INTEGER,
      words: JSON.stringify(swap.plain.join(' ')).slice(1, -1),
    },
  );
  return later.some(({ steps }) => workedIn(JSON.parse(steps), swap));
}

/** For a turn that was stored: marks the earlier fixes whose plain way worked in it. */
export function outgrowEarlier(store: Store, turn: Moment, steps: TurnStep[]): void {
  const standing = store.all<Pick<FixRow, 'seq' | 'plain' | 'replacement'>>(
    `SELECT seq, plain, replacement FROM fixes INDEXED BY fixes_working_around
     WHERE project_id IS @project_id AND plain IS NOT NULL AND NOT outgrown AND created_at <= @started_at + 0`,
    turn,
  );
  const calls = standing.length > 0 ? provenCalls(steps) : [];
  for (const fix of standing) {
    const swap = swapIn(fix);
    if (calls.some((call) => isPlainWay(call, swap))) store.run('UPDATE fixes SET outgrown = 1 WHERE seq = ?', fix.seq);
  }
}
