import type { Store } from '../../base/store/store.ts';
import { setReuseCount } from '../../memory/notes/writes.ts';

export interface ReuseRow {
  id: string;
  project: string | null;
  project_id: string | null;
  source_agent: string;
  target_agent: string;
  experience_id: string;
  reuse: number;
  behavior_changed: number;
  outcome_improved: number;
  source: string;
  trace_id: string | null;
  notes: string | null;
  confirmed_at: number | null;
  confirmed_by: string | null;
  extra: string | null;
  created_at: number;
}

export const isVerified = (row: ReuseRow): boolean =>
  Boolean(row.reuse && row.behavior_changed && row.outcome_improved);
export const isPending = (row: ReuseRow): boolean => row.source === 'auto_claim' && row.confirmed_at === null;

/** Verified reuse lifts a note in search. Call inside a write, after any change to the note's reuses. */
export function recountReuse(store: Store, experienceId: string): void {
  const verified = store.get<{ count: number }>(
    `SELECT count(*) AS count FROM reuses
     WHERE experience_id = ? AND reuse AND behavior_changed AND outcome_improved AND dismissed_at IS NULL`,
    experienceId,
  );
  setReuseCount(store, experienceId, verified?.count ?? 0);
}
