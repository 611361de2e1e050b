// Takes in records that were made elsewhere. Call inside a write.
import type { SqlValue, Store } from '../../base/store/store.ts';
import { recountReuse } from './reuse-rows.ts';

export type InsightTable = 'traces' | 'reuses' | 'registered_agents' | 'subscriptions' | 'ideas';

/** Returns whether the row went in, which it does unless its key is taken. */
export function adoptInsight(store: Store, table: InsightTable, row: Record<string, SqlValue>): boolean {
  if (!store.insertNew(table, row)) return false;
  if (table === 'reuses') recountReuse(store, String(row.experience_id));
  // Its time lies in the past, which subscribers have already been through.
  if (table === 'traces') store.run('UPDATE subscriptions SET scanned_until = 0 WHERE scanned_until > 0');
  return true;
}

export function adoptDigestCursor(store: Store, subscriptionId: string, seenUntil: number): void {
  store.run('UPDATE subscriptions SET seen_until = ? WHERE id = ?', seenUntil, subscriptionId);
}
