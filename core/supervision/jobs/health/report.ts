import type { Call } from '../../../base/operations/handlers.ts';
import type { Job } from '../../../contract/jobs.ts';
import { say, sentences, type Unworded } from '../../../contract/message.ts';
import type { Started } from '../../../contract/stacks.ts';
import { BRIEF_LINES, briefLines } from '../../events/brief.ts';
import { recordReceipts } from '../../events/receipts.ts';
import { selectEvents } from '../../events/rows.ts';

/** Whether a job that `jobs.ready` has waited for is fit for others to follow. A task is, once it has succeeded. */
export function cameUp({ status, exitCode, health }: Job, isTask = false): boolean {
  if (status === 'running') return health === null || health === 'ready';
  return status === 'exited' && exitCode === 0 && (isTask || health !== 'starting');
}

/** Why a job did not come up. The caller is told here, and so is not woken for it. */
export async function startFailure(
  { mio, caller, invoke }: Pick<Call, 'mio' | 'caller' | 'invoke'>,
  job: Job,
): Promise<Unworded<Started['failures'][number]>> {
  const events = selectEvents(
    mio.store,
    "source_id = @id AND type IN ('exit', 'unhealthy') AND created_at >= @began ORDER BY id",
    { id: job.id, began: Date.parse(job.startedAt) },
  );
  recordReceipts(
    mio.store,
    caller,
    events.map(({ id }) => id),
  );
  const last = events.at(-1);
  const early = job.exitCode === 0 && say('It had not become ready.');
  const message = sentences(last?.summary ?? say('{name} is not ready yet.', { name: job.name }), early);
  const tail = async () =>
    (await invoke('jobs.logs', { id: job.id, since: job.firstLine - 1, tail: BRIEF_LINES })).lines.map(
      ({ text }) => text,
    );
  const lines = last?.data.lines?.length ? last.data.lines : briefLines(await tail());
  return { name: job.name, jobId: job.id, message, lines };
}
