import { basename, dirname } from 'node:path';
import type { Call, Handlers } from '../../base/operations/handlers.ts';
import { invoker } from '../../base/operations/request.ts';
import type { RuntimeContext, StartService } from '../../base/operations/service.ts';
import type { Caller } from '../../contract/caller.ts';
import { MioError, reasonOf } from '../../contract/errors.ts';
import { say, type Unworded } from '../../contract/message.ts';
import type { Started } from '../../contract/stacks.ts';
import { recordEvent } from '../events/record-event.ts';
import { inThisLogin } from '../jobs/again.ts';
import { startJobs } from '../jobs/service.ts';
import { pruneLoginFiles, savedForLogin } from './login-file.ts';
import { assignPorts } from './ports.ts';
import { latestJobs, type StackRow } from './rows.ts';
import { joined } from './starting.ts';
import { ticketHandlers } from './tickets.ts';
import { startPlan } from './up.ts';

async function startSaved({ mio, dispatch }: RuntimeContext, call: Call, { id }: StackRow): Promise<Unworded<Started>> {
  const saved = savedForLogin(mio.machine, id);
  if (!saved)
    throw new MioError(
      'not_found',
      say('What it is to run is no longer kept. Mark it again with "mio stacks login on".'),
    );
  // The user asked for this when they marked the stack.
  const caller: Caller = { door: 'window', cwd: dirname(saved.plan.file), env: inThisLogin(saved.env, call) };
  const starting = await startPlan({ ...call, caller, invoke: invoker(dispatch, { caller }) }, saved.plan);
  await starting.done;
  return starting.report(call);
}

/** Nobody is watching, so what kept a job from starting at all becomes an event. */
async function startAtLogin(context: RuntimeContext, call: Call, row: StackRow): Promise<Unworded<Started>> {
  const name = basename(dirname(row.file));
  const started = await startSaved(context, call, row).catch(
    (error): Unworded<Started> => ({
      jobs: [],
      failures: [{ name, jobId: null, message: reasonOf(error), lines: [] }],
      waiting: [],
    }),
  );
  for (const { message } of started.failures.filter(({ jobId }) => jobId === null)) {
    const text = say('The stack did not start at login. {message}', { message });
    recordEvent(context.mio, {
      type: 'failed',
      source: 'job',
      sourceId: row.id,
      sourceName: name,
      text,
      projectId: row.project_id,
    });
  }
  return started;
}

export const startJobsAndStacks = ((context) => {
  const { mio } = context;
  const { supervisor, ...jobs } = startJobs(context);
  const handlers = {
    ...jobs.handlers,
    ...ticketHandlers(supervisor),
    'stacks.ports': async ({ id, names }) => ({ ports: await assignPorts(mio.store, id, names) }),
    async 'stacks.login'(_, call) {
      // Until they have been looked at, the jobs of before the reboot pass for running.
      await Promise.all(supervisor.all().map((job) => job.sync()));
      const marked = mio.store.all<StackRow>('SELECT * FROM stacks WHERE at_login');
      const idle = marked.filter(({ id }) => !latestJobs(mio.store, id).some(({ status }) => status === 'running'));
      return joined(await Promise.all(idle.map((row) => startAtLogin(context, call, row))));
    },
  } satisfies Handlers;
  pruneLoginFiles(mio);
  return { handlers, dispose: jobs.dispose };
}) satisfies StartService;
