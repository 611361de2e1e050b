import type { Mio } from '../../base/store/mio.ts';
import { hasEndedUnseen } from '../jobs/liveness.ts';
import { transferJobs } from '../jobs/owner.ts';
import type { JobRow } from '../jobs/rows.ts';
import type { SessionRow } from '../sessions/sessions.ts';
import { transferWatches } from '../watches/owner.ts';
import { label } from './quoting.ts';

interface WorkRow extends Pick<JobRow, 'pid' | 'root_pid' | 'restart_at'> {
  kind: 'job' | 'watch';
  id: string;
  name: string;
  what: string;
  owner_session: string | null;
}

/** Running jobs and watches that are still looking, newest first. */
export function liveWork({ store, machine }: Mio, of: { sessionId: string } | { projectId: string }): WorkRow[] {
  const rows = store.all<WorkRow>(
    `SELECT * FROM (
       SELECT 'job' AS kind, id, name, command AS what, owner_session, project_id, started_at AS time,
         pid, root_pid, restart_at
       FROM jobs WHERE status = 'running'
       UNION ALL
       SELECT 'watch', id, name, target, owner_session, project_id, created_at, NULL, NULL, NULL
       FROM watches WHERE lifecycle IN ('active', 'paused') AND finished_at IS NULL)
     WHERE ${'sessionId' in of ? 'owner_session = @sessionId' : 'project_id = @projectId'} ORDER BY time DESC`,
    of,
  );
  return rows.filter((row) => !hasEndedUnseen(machine, row));
}

export function describeWork({ kind, id, name, what }: WorkRow): string {
  return `${kind} ${label(name)} (${id})${what && what !== name ? `: ${label(what, 120)}` : ''}`;
}

/** Makes `to` the owner of a session's jobs and watches, and of the messages that it has not heard. */
export function transferWork({ store }: Mio, from: string, to: Pick<SessionRow, 'host' | 'session_id'>): void {
  store.write(['jobs', 'watches', 'wakes'], () => {
    transferJobs(store, from, to);
    transferWatches(store, from, to);
    store.run(
      `UPDATE inbox SET host = ?, session_id = ?, status = 'pending', wake_id = NULL
       WHERE session_id = ? AND status IN ('pending', 'sent') AND reason = 'event'`,
      to.host,
      to.session_id,
      from,
    );
  });
}
