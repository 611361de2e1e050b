import { uptime } from 'node:os';
import type { Call } from '../../base/operations/handlers.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Unworded } from '../../contract/message.ts';
import type { Scope } from '../../contract/operation.ts';
import type { Output, ParsedInput } from '../../contract/operations.ts';
import type { Started } from '../../contract/stacks.ts';
import { jobFiles, readSpec } from '../jobs/files.ts';
import { isLongRunning } from '../jobs/long-running.ts';
import { isOfOtherHome } from '../jobs/other-home.ts';
import { type JobRow, toJob } from '../jobs/rows.ts';
import { joined, Starting, type StartStep } from './starting.ts';
import { withAddresses } from './up.ts';

/** A shutdown signals everything at once, so the runtime may still record some of the ends. */
const SHUTDOWN_MS = 10_000;

/** As a signal's name, or as the code of a shell or a package manager that passed it on. */
const SHUTDOWN_ENDS: unknown[] = ['SIGTERM', 'SIGHUP', 'SIGKILL', 128 + 15, 128 + 1];

type Ended = JobRow & { ended_at: number; noticed_at: number | null };

/** An orderly shutdown lets a job exit, even with 0, so such a job is not `lost`. */
function wasShutDown({ store, machine }: Mio, row: Ended, bootedAt: number): boolean {
  if (row.status !== 'exited' || row.ended_at >= bootedAt) return false;
  const wasSignalled = SHUTDOWN_ENDS.includes(row.signal ?? row.exit_code);
  if ((row.noticed_at ?? 0) >= bootedAt) {
    const spec = readSpec(jobFiles(machine, row.id));
    const isServer = spec?.ready?.exit === undefined && (spec?.ready ?? spec?.stack ?? isLongRunning(row.command));
    return wasSignalled || Boolean(isServer);
  }
  if (!wasSignalled) return false;
  const last = store.get<{ at: number }>('SELECT max(created_at) AS at FROM events WHERE created_at < ?', bootedAt);
  return (last?.at ?? 0) - row.ended_at < SHUTDOWN_MS;
}

/** Oldest first. Left out are those that have been started anew, and those whose end the user has resolved. */
export function endedByReboot(mio: Mio, bootedAt: number): JobRow[] {
  const rows = mio.store.all<Ended>(
    `SELECT *, (SELECT max(created_at) FROM events WHERE source_id = jobs.id AND type = 'exit') AS noticed_at
     FROM jobs WHERE (status = 'lost' OR (status = 'exited' AND ended_at < @bootedAt)) AND lifetime = 'persistent'
       AND NOT EXISTS (SELECT 1 FROM episodes WHERE source_id = jobs.id AND state = 'resolved' AND kind != 'unhealthy'
         AND updated_at >= jobs.ended_at)
     ORDER BY rowid`,
    { bootedAt },
  );
  const later = 'SELECT 1 FROM jobs WHERE name = ? AND cwd = ? AND started_at > ?';
  return rows
    .filter((row) => row.status === 'lost' || wasShutDown(mio, row, bootedAt))
    .filter((row) => !isOfOtherHome(mio, row) && !mio.store.get(later, row.name, row.cwd, row.ended_at));
}

function lostIn(call: Call, scope: Scope): { rows: JobRow[]; elsewhere: number } {
  const all = endedByReboot(call.mio, call.mio.machine.now() - uptime() * 1000);
  const project = scopedProject(call, scope);
  const rows = all.filter(({ project_id }) => !project || project_id === project.id);
  return { rows, elsewhere: all.length - rows.length };
}

export function listLost(scope: Scope, call: Call): Output<'jobs.lost'> {
  return { jobs: lostIn(call, scope).rows.map(toJob) };
}

function restartStep({ mio, invoke }: Call, { id, name }: JobRow): StartStep {
  const spec = readSpec(jobFiles(mio.machine, id));
  return {
    name,
    after: spec?.stack?.after ?? [],
    isTask: spec?.ready?.exit !== undefined,
    start: () => invoke('jobs.restart', { id }),
  };
}

/** One stack or single job after another, as they were first started. One's failure does not hold back the next. */
export async function restartLost(
  scope: ParsedInput<'jobs.restartLost'>,
  call: Call,
): Promise<Unworded<Output<'jobs.restartLost'>>> {
  await call.invoke('jobs.list', { all: true, running: true, ports: true });
  const { rows, elsewhere } = lostIn(call, scope);
  const outcomes: Unworded<Started>[] = [];
  for (const group of Map.groupBy(rows, ({ id, stack_id }) => stack_id ?? id).values()) {
    const starting = new Starting(
      call,
      group.map((row) => restartStep(call, row)),
    );
    await starting.done;
    outcomes.push(starting.report(call));
  }
  return { ...(await withAddresses(call, joined(outcomes))), elsewhere };
}
