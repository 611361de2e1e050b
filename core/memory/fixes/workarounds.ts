// Commands that keep failing while another works in their place. Hooks load this file.

import { callsIn } from '../../base/shell/typed-calls.ts';
import type { Store } from '../../base/store/store.ts';
import { type FixRow, IS_UNDISMISSED, SELECT_FIXES } from './fixes.ts';
import { isPlainWay, type Swap } from './swap.ts';

export interface Workaround extends Swap {
  /** Each time that it was needed since the plain way last worked, the latest first. */
  fixes: [FixRow, ...FixRow[]];
  sessions: number;
}

const MAX_FIXES = 500;
/** Once may be a slip, and a fix is given for the error all the same. */
const LEAST_TURNS = 2;

export const swapIn = ({ plain, replacement }: Pick<FixRow, 'plain' | 'replacement'>): Swap => ({
  plain: JSON.parse(plain ?? '[]'),
  instead: JSON.parse(replacement ?? '[]'),
});

/** The most often needed first. Of several replacements for one command, the latest stands. */
export function workaroundsOf(store: Store, projectId: string | null): Workaround[] {
  const rows = store.all<FixRow>(
    `${SELECT_FIXES} INDEXED BY fixes_working_around WHERE project_id IS ? AND plain IS NOT NULL AND NOT outgrown
     AND ${IS_UNDISMISSED} ORDER BY created_at DESC LIMIT ${MAX_FIXES}`,
    projectId,
  );
  return [...Map.groupBy(rows, ({ plain }) => plain).values()]
    .flatMap(([latest, ...earlier]): Workaround[] => {
      if (!latest) return [];
      const fixes: Workaround['fixes'] = [latest, ...earlier];
      const count = (column: 'turn_id' | 'session_id') => new Set(fixes.map((fix) => fix[column])).size;
      return count('turn_id') < LEAST_TURNS ? [] : [{ ...swapIn(latest), fixes, sessions: count('session_id') }];
    })
    .sort((left, right) => right.sessions - left.sessions);
}

export function workaroundsFor(store: Store, projectId: string | null, line: string): Workaround[] {
  const workarounds = workaroundsOf(store, projectId);
  // Most projects have none, and their hooks are spared the parser.
  const calls = workarounds.length > 0 ? callsIn(line) : [];
  return workarounds.filter((swap) => calls.some((call) => isPlainWay(call, swap)));
}
