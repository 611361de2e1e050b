import type { Call, Handlers } from '../../base/operations/handlers.ts';
import type { StartService } from '../../base/operations/service.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import { MioError } from '../../contract/errors.ts';
import type { Job } from '../../contract/jobs.ts';
import { say } from '../../contract/message.ts';
import { startApprovals } from '../approvals/approvals.ts';
import { isPerson } from '../approvals/authorize.ts';
import { isConfined } from '../processes/confinement.ts';
import { processControl } from './launch/platform.ts';
import { prepareJob, prepareRestart } from './prepare.ts';
import type { Asker } from './reports.ts';
import { pruneJobs } from './retention.ts';
import { findJobRow, getJobRow, isLive, type JobRow, toJob } from './rows.ts';
import { DEFAULT_STOP, type Supervised } from './supervised.ts';
import { Supervisor } from './supervisor.ts';
import { authorizeTyping } from './typing.ts';

const PRUNE_EVERY_MS = 3_600_000;

/** Gathers the reasons to prune that come close together. */
const PRUNE_DELAY_MS = 10_000;

/** Resolves when the condition holds, the time is up or the caller has gone. */
function until(job: Supervised, holds: () => boolean, seconds: number | undefined, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = seconds === undefined ? undefined : setTimeout(end, seconds * 1000);
    function end(): void {
      clearTimeout(timer);
      job.off('progress', check);
      signal.removeEventListener('abort', end);
      resolve();
    }
    function check(): void {
      if (holds() || signal.aborted) end();
    }
    job.on('progress', check);
    signal.addEventListener('abort', end);
    check();
  });
}

/** Asks the store, since a handoff changes the owner from outside. */
function isOwner({ mio, caller }: Call, row: JobRow): boolean {
  const { owner_session: owner } = getJobRow(mio.store, row.id) ?? row;
  return owner === null ? caller.door === 'mcp' : owner === caller.sessionId;
}

function askerOf(call: Call, row: JobRow): Asker | undefined {
  if (isOwner(call, row)) return 'owner';
  return isPerson(call.caller) || call.caller.door === 'dashboard' ? 'user' : undefined;
}

function stoppedJob(row: JobRow, spared: string[] = []): Job {
  return { ...toJob(row), ...(spared.length > 0 && { spared }) };
}

export const startJobs = ((context) => {
  const { mio, changes } = context;
  const supervisor = new Supervisor(mio, processControl(mio.machine), pruneSoon);
  const approvals = startApprovals(context);
  let pruning: NodeJS.Timeout | undefined;

  function prune(): void {
    pruning = undefined;
    try {
      pruneJobs(mio, (id) => supervisor.get(id) !== undefined);
    } catch (error) {
      mio.log.error('Pruning old jobs failed', error);
    }
  }

  function pruneSoon(): void {
    pruning ??= setTimeout(prune, PRUNE_DELAY_MS);
  }

  /** Runs `work` if the job is live, and gives the job as it is afterwards. */
  async function withJob(call: Call, reference: string, work: (job: Supervised) => Promise<void>): Promise<Job> {
    const { id } = findJobRow(call, reference);
    const job = supervisor.get(id);
    if (job) await work(job);
    return toJob(findJobRow(call, id));
  }

  const handlers = {
    ...approvals.handlers,
    'jobs.prepare': (input, call) => prepareJob(supervisor, input, call),
    'jobs.prepareRestart': (input, call) => prepareRestart(supervisor, input, call),
    async 'jobs.launch'({ id, ...spawned }, call) {
      if (spawned.pid && call.caller.door !== 'cli')
        throw new MioError('denied', say('Only the CLI spawns its own jobs.'));
      const job = await withJob(call, id, (live) => {
        // The runtime would do the restarting, outside the sandbox that the command was typed in.
        if (isConfined(call.caller, mio.machine) && live.row.max_restarts > 0) live.journal.save({ max_restarts: 0 });
        return live.launch(spawned);
      });
      // It was stopped while its caller was spawning it.
      if (spawned.pid && job.pid === null)
        await supervisor.control.stop({ tag: job.id, pid: null, identity: null }, DEFAULT_STOP);
      return job;
    },
    async 'jobs.stop'({ id: reference, signal = DEFAULT_STOP.signal, graceSeconds }, call) {
      const { id } = findJobRow(call, reference);
      const job = supervisor.get(id);
      const graceMs = graceSeconds === undefined ? DEFAULT_STOP.graceMs : graceSeconds * 1000;
      await job?.stop('stopped', { signal, graceMs }, askerOf(call, job.row));
      return stoppedJob(findJobRow(call, id), job?.spared);
    },
    async 'jobs.send'({ id: reference, text, enter }, call) {
      const row = findJobRow(call, reference);
      await authorizeTyping(call, row, text);
      return withJob(call, row.id, (job) => job.type(text, enter));
    },
    async 'jobs.stopAll'(scope, call) {
      const project = scopedProject(call, scope);
      const jobs = supervisor
        .all()
        .filter(({ row }) => !project || getJobRow(mio.store, row.id)?.project_id === project.id);
      await Promise.all(jobs.map((job) => job.stop('stopped', DEFAULT_STOP, askerOf(call, job.row))));
      return { jobs: jobs.map(({ row, spared }) => stoppedJob(row, spared)) };
    },
    'jobs.wait': ({ id, timeoutSeconds }, call) =>
      withJob(call, id, async (job) => {
        const isAsking = () => timeoutSeconds !== undefined && job.row.question !== null;
        const isOver = () => job.row.status !== 'running' || isAsking();
        await job.pacer.whileWaiting(until(job, isOver, timeoutSeconds, call.signal));
        job.detach();
      }),
    'jobs.ready': ({ id, timeoutSeconds }, call) =>
      withJob(call, id, (job) =>
        until(job, () => job.row.status !== 'running' || job.row.health !== 'starting', timeoutSeconds, call.signal),
      ),
    async 'jobs.sync'({ ids, ports, wait }, { signal }) {
      const jobs = ids.flatMap((id) => supervisor.get(id) ?? []);
      await Promise.all(
        jobs.map(async (job) => {
          await job.sync();
          if (wait) await until(job, () => job.journal.lines > wait.since || !isLive(job.row), wait.seconds, signal);
        }),
      );
      const found =
        ports && jobs.length > 0 ? await supervisor.control.ports(jobs.map(({ tree }) => tree)).catch(() => []) : [];
      return { ports: Object.fromEntries(jobs.map(({ row }, index) => [row.id, found[index] ?? []])) };
    },
  } satisfies Handlers;

  supervisor.recover();
  prune();
  const pruner = setInterval(pruneSoon, PRUNE_EVERY_MS);
  const unsubscribe = changes.subscribe((topics) => {
    if (topics.includes('projects')) supervisor.stopForgotten();
    if (topics.includes('projects') || topics.includes('settings')) pruneSoon();
  });
  return {
    handlers,
    supervisor,
    async dispose() {
      unsubscribe();
      await approvals.dispose();
      await supervisor.dispose();
      clearInterval(pruner);
      clearTimeout(pruning);
    },
  };
}) satisfies StartService;
