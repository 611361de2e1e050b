import type { Call } from '../../base/operations/handlers.ts';
import type { Store } from '../../base/store/store.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import type { Scope } from '../../contract/operation.ts';
import type { TaskState } from '../../contract/watches.ts';
import { findJobRow, getJobRow, type JobRow } from '../jobs/rows.ts';
import { findWatch, getWatch, hasVerdict, type WatchRow } from './rows.ts';

/** A job or a watch, as far as `wait` and groups care. */
export interface Source {
  id: string;
  name: string;
  /** A job's status; a watch's verdict, or its lifecycle while it has none. */
  status: string;
  taskState: TaskState;
  ended: boolean;
  unwell: boolean;
}

function ofJob({ id, name, status, exit_code }: JobRow): Source {
  const states = {
    running: 'running',
    exited: exit_code === 0 ? 'succeeded' : 'failed',
    'timed-out': 'failed',
    stopped: 'cancelled',
    lost: 'unknown',
  } as const;
  return { id, name, status, taskState: states[status], ended: status !== 'running', unwell: false };
}

function ofWatch(watch: WatchRow): Source {
  const { id, name, lifecycle, taskState, health } = watch;
  const ended = watch.finishedAt !== null;
  const status = hasVerdict(watch) ? taskState : ended && lifecycle === 'active' ? 'finished' : lifecycle;
  const known = ended && !hasVerdict(watch) ? 'unknown' : taskState;
  return { id, name, status, taskState: known, ended, unwell: health !== 'healthy' };
}

export function sourceById(store: Store, id: string): Source | undefined {
  const job = getJobRow(store, id);
  const watch = job ? undefined : getWatch(store, id);
  return job ? ofJob(job) : watch && ofWatch(watch);
}

function unlessMissing<Found>(find: () => Found): Found | undefined {
  try {
    return find();
  } catch (error) {
    if (error instanceof MioError && error.code === 'not_found') return undefined;
    throw error;
  }
}

/** By id or by name. Where a job and a watch share the name, the one that has not ended is meant. */
export function findSource(call: Pick<Call, 'mio' | 'caller'>, reference: string, scope: Scope = {}): Source {
  const job = unlessMissing(() => ofJob(findJobRow(call, reference, scope)));
  const watch = unlessMissing(() => ofWatch(findWatch(call, reference, scope)));
  if (job && watch && job.ended === watch.ended) {
    throw new MioError(
      'ambiguous',
      say('"{reference}" is both a job and a watch. Use {id} or {other}.', { reference, id: job.id, other: watch.id }),
    );
  }
  const found = job && watch ? (job.ended ? watch : job) : (job ?? watch);
  if (found) return found;
  throw new MioError(
    'not_found',
    say('There is no job or watch "{reference}". See "mio ps" and "mio watch list".', { reference }),
  );
}

/** For events and episodes, which outlive their job or watch: a whole id stands, found or not. */
export function idOrSourceId(call: Pick<Call, 'mio' | 'caller'>, reference: string, scope: Scope = {}): string {
  return /^[a-z]+_[\da-f]{12}$/.test(reference) ? reference : findSource(call, reference, scope).id;
}
