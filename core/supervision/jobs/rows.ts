import type { Call } from '../../base/operations/handlers.ts';
import { locate } from '../../base/projects/locate.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import type { Store } from '../../base/store/store.ts';
import { isoTime } from '../../base/system/text.ts';
import { MioError } from '../../contract/errors.ts';
import type { Health } from '../../contract/health.ts';
import type { Job, JobStatus } from '../../contract/jobs.ts';
import { say } from '../../contract/message.ts';
import type { Scope } from '../../contract/operation.ts';

export interface JobRow {
  id: string;
  name: string;
  command: string;
  recipe: string | null;
  cwd: string;
  project_id: string | null;
  status: JobStatus;
  pid: number | null;
  root_pid: number | null;
  identity: string | null;
  exit_code: number | null;
  signal: string | null;
  pattern: string | null;
  pattern_timed_out: number;
  wake: number;
  tty: number;
  question: string | null;
  lifetime: Job['lifetime'];
  max_restarts: number;
  restarts: number;
  crashes: number;
  restart_at: number | null;
  stopping: 'stopped' | 'timed-out' | null;
  leftovers: number;
  lines: number;
  first_line: number;
  matches: number;
  dropped_lines: number;
  checkpoint: string | null;
  /** The identity of the `MIO_HOME` that ran it. */
  home: string | null;
  stack_id: string | null;
  health: Health | null;
  url: string | null;
  owner_host: string | null;
  owner_session: string | null;
  started_at: number;
  ended_at: number | null;
  timeout_at: number | null;
}

/** SQL for the jobs that still have processes. */
export const LIVE = "(status = 'running' OR leftovers > 0)";

export function isLive(row: Pick<JobRow, 'status' | 'leftovers'>): boolean {
  return row.status === 'running' || row.leftovers > 0;
}

/** Neither starting, waiting for a restart nor ended. */
export function isUp({ status, pid, restart_at }: JobRow): boolean {
  return status === 'running' && pid !== null && restart_at === null;
}

export function toJob(row: JobRow): Job {
  return {
    id: row.id,
    name: row.name,
    pid: row.pid,
    status: row.status,
    exitCode: row.exit_code,
    signal: row.signal,
    command: row.command,
    cwd: row.cwd,
    projectId: row.project_id,
    match: row.pattern,
    patternTimedOut: row.pattern_timed_out === 1,
    wake: row.wake === 1,
    tty: row.tty === 1,
    question: row.status === 'running' ? row.question : null,
    lifetime: row.lifetime,
    restartOnFailure: row.max_restarts > 0,
    restarts: row.restarts,
    leftovers: row.leftovers,
    lines: row.lines,
    firstLine: row.first_line,
    matches: row.matches,
    droppedLines: row.dropped_lines,
    host: row.owner_host,
    sessionId: row.owner_session,
    startedAt: isoTime(row.started_at),
    endedAt: isoTime(row.ended_at),
    timeoutAt: isoTime(row.timeout_at),
    health: row.health,
    url: row.url,
    stackId: row.stack_id,
  };
}

export function getJobRow(store: Store, id: string): JobRow | undefined {
  return store.get<JobRow>('SELECT * FROM jobs WHERE id = ?', id);
}

/** Call it inside a write. */
export function updateJobRow(store: Store, id: string, changes: Partial<JobRow>): void {
  const assignments = Object.keys(changes).map((column) => `${column} = @${column}`);
  store.run(`UPDATE jobs SET ${assignments.join(', ')} WHERE id = @id`, { ...changes, id });
}

/** Those in the caller's folder, else in its worktree, else all. */
function nearestTo({ mio, caller }: Pick<Call, 'mio' | 'caller'>, rows: JobRow[]): JobRow[] {
  const here = rows.filter(({ cwd }) => cwd === caller.cwd);
  if (here.length > 0) return here;
  if (!caller.cwd || rows.length < 2) return rows;
  const worktreeOf = (folder: string) => locate(folder, mio.machine.home).root;
  const own = worktreeOf(caller.cwd);
  const inWorktree = rows.filter(({ cwd }) => worktreeOf(cwd) === own);
  return inWorktree.length > 0 ? inWorktree : rows;
}

/** By id, by name within the scope, or by the beginning of an id. */
export function findJobRow(call: Pick<Call, 'mio' | 'caller'>, reference: string, scope: Scope = {}): JobRow {
  const { store } = call.mio;
  const exact = getJobRow(store, reference);
  if (exact) return exact;
  const named = store.all<JobRow>(
    `SELECT * FROM jobs WHERE name = @reference AND (@project IS NULL OR project_id = @project)
     ORDER BY ${LIVE} DESC, started_at DESC`,
    { reference, project: scopedProject(call, scope)?.id ?? null },
  );
  const nearest = nearestTo(call, named);
  const candidates =
    nearest.length > 0
      ? nearest.filter((row, index) => index === 0 || isLive(row))
      : store.all<JobRow>('SELECT * FROM jobs WHERE instr(id, ?) = 1', `job_${reference.replace(/^job_/, '')}`);
  const [found] = candidates;
  if (!found || (nearest.length === 0 && reference.replace(/^job_/, '').length < 4)) {
    throw new MioError('not_found', say('There is no job "{reference}". "mio ps --all" lists them.', { reference }));
  }
  if (candidates.length > 1) {
    const ids = candidates.slice(0, 5).map(({ id }) => id);
    throw new MioError('ambiguous', say('"{reference}" fits several jobs. Use one of: {ids|, }.', { reference, ids }));
  }
  return found;
}
