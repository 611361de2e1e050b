import { HOUR_MS } from '../../base/system/time.ts';
import type { Period } from '../../contract/insight-fields.ts';

const PERIOD_HOURS = { '5h': 5, '24h': 24, '7d': 7 * 24, '30d': 30 * 24 };

export function periodStart(period: Period, now: number): number {
  return period === 'all' ? 0 : now - PERIOD_HOURS[period] * HOUR_MS;
}

/** The part of the store that a report is about. Its fields are the parameters of `IN_PROJECT` and of `@since`. */
export interface Span {
  projectId: string | null;
  since: number;
}

export function spanOf(project: { id: string } | null, since = 0): Span {
  return { projectId: project?.id ?? null, since };
}

/** Null stands for every project. */
export type NamedScope = { id: string; name: string } | null;

export function percent(part: number, whole: number): number {
  return whole > 0 ? Math.round((100 * part) / whole) : 0;
}

export function sum<Item>(items: readonly Item[], amount: (item: Item) => number): number {
  return items.reduce((total, item) => total + amount(item), 0);
}

export function countBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Record<string, number> {
  return Object.fromEntries([...Map.groupBy(items, keyOf)].map(([key, group]) => [key, group.length]));
}
