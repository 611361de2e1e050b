import { useEffect, useState } from 'react';
import { messageOf } from '../../../core/contract/errors.ts';
import type { Job, LogLine, LogPage } from '../../../core/contract/jobs.ts';
import { call } from '../../data/bridge.ts';

/** All that is fetched or drawn while following, however fast the log grows. */
const TAIL_LINES = 200;
const EARLIER_LINES = 500;
/** On each side of a line that is opened. */
const CONTEXT_LINES = 200;
export const MAX_LINES = 10_000;
const BUSY_POLL_MS = 200;
const QUIET_POLL_MS = 400;
const LOOK = { ansi: true, marks: true };

export interface LogPlace {
  search: string;
  /** While this is off the lines stand still, and earlier ones can be added. */
  following: boolean;
  /** The line to show with those around it, in place of the newest. */
  opened: number | undefined;
}

export interface Log {
  page: LogPage | undefined;
  failure: string | undefined;
  hasEarlier: boolean;
  loadEarlier(): Promise<void>;
}

/** A page stops short at a size, so very long lines can leave a gap before the fresh ones. */
function joined(last: LogPage | undefined, fresh: LogPage, search: string): LogLine[] {
  const first = fresh.lines[0]?.n;
  const hasGap = !search && last && first !== undefined && first > last.next + 1;
  return [...(hasGap ? [] : (last?.lines ?? [])), ...fresh.lines].slice(-TAIL_LINES);
}

async function linesAround(id: string, line: number): Promise<LogPage> {
  const [before, from] = await Promise.all([
    call('jobs.logs', { id, before: line, tail: CONTEXT_LINES, ...LOOK }),
    call('jobs.logs', { id, since: line - 1, limit: CONTEXT_LINES, ...LOOK }),
  ]);
  return { ...from, lines: [...before.lines, ...from.lines] };
}

export function useLog(job: Job, { search, following, opened }: LogPlace): Log {
  const [page, setPage] = useState<LogPage>();
  const [failure, setFailure] = useState<string>();
  const [earliest, setEarliest] = useState<{ search: string; n: number }>();
  const { id } = job;
  // A restart begins the reading again.
  const run = `${job.status} ${job.restarts} ${job.startedAt}`;

  useEffect(() => {
    if (!following) return;
    let timer: number | undefined;
    let stopped = false;
    let last: LogPage | undefined;

    async function read(): Promise<void> {
      const input = { id, since: last?.next, tail: TAIL_LINES, search: search || undefined, ...LOOK };
      const fresh = await call('jobs.logs', input).catch((error) => messageOf(error));
      if (stopped) return;
      const failed = typeof fresh === 'string';
      setFailure(failed ? fresh : undefined);
      if (!failed) {
        const changed =
          !last || fresh.total !== last.total || fresh.partial !== last.partial || fresh.live !== last.live;
        last = { ...fresh, lines: joined(last, fresh, search) };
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

  useEffect(() => {
    if (opened === undefined) return;
    let stopped = false;
    linesAround(id, opened).then(
      (around) => stopped || setPage(around),
      (error) => stopped || setFailure(messageOf(error)),
    );
    return () => {
      stopped = true;
    };
  }, [id, opened]);

  async function loadEarlier(): Promise<void> {
    const first = page?.lines[0]?.n;
    if (first === undefined) return;
    const input = { id, before: first, tail: EARLIER_LINES, search: search || undefined, ...LOOK };
    const { lines } = await call('jobs.logs', input);
    if (lines.length < EARLIER_LINES) setEarliest({ search, n: lines[0]?.n ?? first });
    setPage((now) => (now?.lines[0]?.n === first ? { ...now, lines: [...lines, ...now.lines] } : now));
  }

  const { lines = [], dropped = 0 } = page ?? {};
  const start = lines[0]?.n ?? 0;
  const isEarliestHit = lines.length < TAIL_LINES || (earliest?.search === search && earliest.n === start);
  return { page, failure, hasEarlier: search ? !isEarliestHit : start > dropped + 1, loadEarlier };
}
