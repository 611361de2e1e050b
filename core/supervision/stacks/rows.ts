import { basename, dirname } from 'node:path';
import type { Call } from '../../base/operations/handlers.ts';
import { ensureProject } from '../../base/projects/identity.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { derivedId } from '../../base/system/ids.ts';
import { isoTime } from '../../base/system/text.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import type { Stack, StackStatus } from '../../contract/stacks.ts';
import { UNRESOLVED } from '../events/rows.ts';
import { workingFolder } from '../jobs/paths.ts';
import { isLive, type JobRow, LIVE, toJob } from '../jobs/rows.ts';
import { foldersToSearch, stackFileIn } from './files/read.ts';

export interface StackRow {
  id: string;
  file: string;
  project_id: string | null;
  processes: string;
  ports: string;
  at_login: number;
  started_at: number;
}

export function getStackRow(store: Store, id: string): StackRow | undefined {
  return store.get<StackRow>('SELECT * FROM stacks WHERE id = ?', id);
}

/** The newest job of each name, a live one before any other. */
export function latestJobs(store: Store, id: string): JobRow[] {
  const rows = store.all<JobRow>(`SELECT * FROM jobs WHERE stack_id = ? ORDER BY ${LIVE}, started_at, rowid`, id);
  return [...new Map(rows.map((row) => [row.name, row])).values()];
}

/** A stack whose file has gone is still found, so that it can be stopped. */
export function findStack(
  call: Call,
  { id, cwd }: { id?: string | undefined; cwd?: string | undefined },
): { id: string; file: string } {
  const { store, machine } = call.mio;
  if (id !== undefined) {
    const row = getStackRow(store, id);
    if (!row) throw new MioError('not_found', say('There is no stack "{id}". "mio stacks --all" lists them.', { id }));
    return { id, file: stackFileIn(dirname(row.file)) ?? row.file };
  }
  const start = workingFolder(call, cwd);
  for (const folder of foldersToSearch(machine, start)) {
    const candidate = derivedId('stack', folder);
    const isRunning = latestJobs(store, candidate).some(isLive);
    const file = stackFileIn(folder) ?? (isRunning ? getStackRow(store, candidate)?.file : undefined);
    if (file) return { id: candidate, file };
  }
  throw new MioError('not_found', say('There is no mio.yaml or Procfile in {start} or above it.', { start }));
}

export function saveStack(
  mio: Mio,
  { id, file, names, ports }: { id: string; file: string; names: string[]; ports: object },
): void {
  const values = {
    id,
    file,
    projectId: ensureProject(mio, dirname(file)).id,
    processes: JSON.stringify(names),
    ports: JSON.stringify(ports),
    now: mio.machine.now(),
  };
  mio.store.write('jobs', () =>
    mio.store.run(
      `INSERT INTO stacks (id, file, project_id, processes, ports, started_at)
       VALUES (@id, @file, @projectId, @processes, @ports, @now)
       ON CONFLICT DO UPDATE SET file = @file, project_id = @projectId, processes = @processes, ports = @ports,
         started_at = @now`,
      values,
    ),
  );
}

function statusOf(store: Store, jobs: JobRow[]): StackStatus {
  const running = jobs.filter(({ status }) => status === 'running');
  const isUnanswered = ({ id }: JobRow) =>
    store.get(`SELECT 1 FROM episodes WHERE source_id = ? AND ${UNRESOLVED}`, id);
  if (running.some(({ health }) => health === 'unhealthy') || jobs.some(isUnanswered)) return 'troubled';
  if (running.length === 0) return 'stopped';
  return running.some(({ health }) => health === 'starting') ? 'starting' : 'running';
}

export function toStack(store: Store, row: StackRow): Stack {
  const names: string[] = JSON.parse(row.processes);
  const jobs = latestJobs(store, row.id)
    .filter((job) => names.includes(job.name) || isLive(job))
    .sort((a, b) => names.indexOf(a.name) - names.indexOf(b.name));
  return {
    id: row.id,
    name: basename(dirname(row.file)),
    file: row.file,
    projectId: row.project_id,
    status: statusOf(store, jobs),
    atLogin: row.at_login === 1,
    jobs: jobs.map(toJob),
    usedAt: isoTime(row.started_at),
  };
}
