import { useEffect, useState } from 'react';
import { messageOf } from '../../../core/contract/errors.ts';
import type { Job, LogPage } from '../../../core/contract/jobs.ts';
import { call } from '../../data/bridge.ts';

/** All that is fetched or drawn while following, however fast the log grows. */
const TAIL_LINES = 200;
const EARLIER_LINES = 500;
export const MAX_LINES = 10_000;
const BUSY_POLL_MS = 200;
const QUIET_POLL_MS = 400;

export interface Log {
  page: LogPage | undefined;
  failure: string | undefined;
  hasEarlier: boolean;
  loadEarlier(): Promise<void>;
}

/** A job's newest lines. While `following` is off they stand still, and earlier ones can be added. */
export function useLog(job: Job, search: string, following: boolean): Log {
  const [page, setPage] = useState<LogPage>();
  const [failure, setFailure] = useState<string>();
  const [firstMatch, setFirstMatch] = useState<number>();
  const { id } = job;
  // A restart begins the reading again.
  const run = `${job.status} ${job.restarts} ${job.startedAt}`;

  useEffect(() => {
    if (!following) return;
    let timer: number | undefined;
    let stopped = false;
    let last: LogPage | undefined;

    async function read(): Promise<void> {
      const input = { id, since: last?.next, tail: TAIL_LINES, search: search || undefined, ansi: true, marks: true };
      const fresh = await call('jobs.logs', input).catch((error) => messageOf(error));
      if (stopped) return;
      const failed = typeof fresh === 'string';
      setFailure(failed ? fresh : undefined);
      if (!failed) {
        const changed =
          !last || fresh.total !== last.total || fresh.partial !== last.partial || fresh.live !== last.live;
        last = { ...fresh, lines: [...(last?.lines ?? []), ...fresh.lines].slice(-TAIL_LINES) };
        if (changed) setPage(last);
        if (!fresh.live) return;
      }
      timer = setTimeout(read, !failed && fresh.lines.length > 0 ? BUSY_POLL_MS : QUIET_POLL_MS);
    }

    void read();
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [id, run, search, following]);

  async function loadEarlier(): Promise<void> {
    const first = page?.lines[0]?.n;
    if (!page || first === undefined) return;
    const range = search
      ? { search, tail: page.lines.length + EARLIER_LINES, limit: MAX_LINES }
      : { since: Math.max(0, first - 1 - EARLIER_LINES), limit: EARLIER_LINES };
    const { lines } = await call('jobs.logs', { id, ...range, ansi: true, marks: true });
    const earlier = lines.filter(({ n }) => n < first);
    if (lines.length < (range.tail ?? 0)) setFirstMatch(lines[0]?.n);
    setPage((now) => (now?.lines[0]?.n === first ? { ...now, lines: [...earlier, ...now.lines] } : now));
  }

  const { lines = [], dropped = 0 } = page ?? {};
  const start = lines[0]?.n ?? 0;
  const hasEarlier = search ? lines.length >= TAIL_LINES && start !== firstMatch : start > dropped + 1;
  return { page, failure, hasEarlier, loadEarlier };
}
