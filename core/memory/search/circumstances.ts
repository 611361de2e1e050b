import type { Period } from '../../base/dates/moment.ts';
import { DAY_MS } from '../../base/system/time.ts';
import { HOST_NAMES } from '../../contract/host-names.ts';

/** What ranks a record apart from its words. */
export interface Circumstances {
  now: number;
  /** The asker's branch. */
  branch?: string | null;
  /** The time that the question names. */
  period?: Period;
  /** The question as typed, which may name a host or a branch. */
  text?: string;
}

interface Origin {
  time: number;
  host: string | null;
  branch: string | null;
}

const RECENCY_HALF_LIFE = 30 * DAY_MS;

/** 1 inside the period. People misremember dates, so it fades outside instead of ending. */
export function closeness(time: number, { from, to }: Period): number {
  const distance = Math.max(0, from - time, time - to);
  return 0.5 ** (distance / Math.min(7 * DAY_MS, Math.max(2 * DAY_MS, (to - from) / 4)));
}

export function circumstanceFactor({ now, branch, period, text = '' }: Circumstances): (record: Origin) => number {
  const words = new Set(text.toLowerCase().split(/[\s,;:?!"'`()]+/));
  const hosts: string[] = HOST_NAMES.filter((host) => words.has(host) || words.has(host.split('-')[0] ?? ''));
  return (record) =>
    (1 +
      (period ? closeness(record.time, period) : 0.1 * 0.5 ** (Math.max(0, now - record.time) / RECENCY_HALF_LIFE))) *
    (record.branch && words.has(record.branch.toLowerCase()) ? 1.25 : 1) *
    (branch && record.branch === branch ? 1.1 : 1) *
    (record.host && hosts.includes(record.host) ? 1.25 : 1);
}
