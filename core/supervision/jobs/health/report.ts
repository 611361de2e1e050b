import type { Call } from '../../../base/operations/handlers.ts';
import type { Mio } from '../../../base/store/mio.ts';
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

function failureEvents({ store }: Mio, { id, startedAt }: Job) {
  const run = { id, began: Date.parse(startedAt) };
  return selectEvents(
    store,
    "source_id = @id AND type IN ('exit', 'unhealthy') AND created_at >= @began ORDER BY id",
    run,
  );
}

/** For the call whose answer has the job's `startFailure`, so that the caller is not also woken for it. */
export function acknowledgeFailure({ mio, caller }: Pick<Call, 'mio' | 'caller'>, job: Job): void {
  recordReceipts(mio, caller, failureEvents(mio, job));
}

/** Why a job did not come up. */
export async function startFailure(
  { mio, invoke }: Pick<Call, 'mio' | 'invoke'>,
  job: Job,
): Promise<Unworded<Started['failures'][number]>> {
  const last = failureEvents(mio, job).at(-1);
  const early = job.exitCode === 0 && say('It had not become ready.');
  const message = sentences(last?.summary ?? say('{name} is not ready yet.', { name: job.name }), early);
  const tail = async () =>
    (await invoke('jobs.logs', { id: job.id, since: job.firstLine - 1, tail: BRIEF_LINES })).lines.map(
      ({ text }) => text,
    );
  const lines = last?.data.lines?.length ? last.data.lines : briefLines(await tail());
  return { name: job.name, jobId: job.id, message, lines };
}
