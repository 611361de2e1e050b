import type { Call, Handlers } from '../../base/operations/handlers.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import { MioError } from '../../contract/errors.ts';
import type { Job } from '../../contract/jobs.ts';
import { say } from '../../contract/message.ts';
import { isPerson } from '../approvals/authorize.ts';
import { endEpisodes } from '../events/episodes.ts';
import { jobFiles, readSpec } from '../jobs/files.ts';
import { removeJobs } from '../jobs/retention.ts';
import { isLive, type JobRow } from '../jobs/rows.ts';
import { pruneLoginFiles, saveForLogin } from './login-file.ts';
import { listLost, restartLost } from './lost.ts';
import { inOrder, reversed } from './order.ts';
import { planStack } from './plan.ts';
import { findStack, getStackRow, latestJobs, type StackRow, saveStack, toStack } from './rows.ts';
import { up } from './up.ts';

function startedStack(call: Call, where: Parameters<typeof findStack>[1]): StackRow {
  const { id, file } = findStack(call, where);
  const row = getStackRow(call.mio.store, id);
  if (!row) throw new MioError('not_found', say('The stack of {file} has not been started.', { file }));
  return row;
}

function checkNames(call: Call, id: string, jobs: JobRow[], names: string[]): void {
  const inFile: string[] = JSON.parse(getStackRow(call.mio.store, id)?.processes ?? '[]');
  const unknown = names.find((name) => !inFile.includes(name) && !jobs.some((job) => job.name === name));
  if (unknown !== undefined)
    throw new MioError('not_found', say('This stack has started no process "{unknown}".', { unknown }));
}

export const stackHandlers = {
  'stacks.up': up,

  'jobs.lost': listLost,
  'jobs.restartLost': restartLost,

  async 'stacks.down'({ names, ...where }, call) {
    const { mio } = call;
    const { id } = findStack(call, where);
    const all = latestJobs(mio.store, id);
    checkNames(call, id, all, names);
    const chosen = all.filter(({ name }) => names.length === 0 || names.includes(name));
    const steps = chosen
      .filter(isLive)
      .map((job) => ({ ...job, after: readSpec(jobFiles(mio.machine, job.id))?.stack?.after ?? [] }));
    const jobs: Job[] = [];
    await inOrder(reversed(steps), async (step) => {
      jobs.push(await call.invoke('jobs.stop', { id: step.id }));
      return true;
    });
    // Taking a process down answers its failure.
    for (const job of chosen) endEpisodes(mio, job.id, 'resolved');
    return { jobs };
  },

  'stacks.list'(scope, call) {
    const { store } = call.mio;
    const rows = store.all<StackRow>(
      'SELECT * FROM stacks WHERE @project IS NULL OR project_id = @project ORDER BY started_at DESC',
      { project: scopedProject(call, scope)?.id ?? null },
    );
    // A stack leaves the list with its last job, so those of deleted worktrees do not gather.
    return { stacks: rows.map((row) => toStack(store, row)).filter(({ jobs, atLogin }) => jobs.length > 0 || atLogin) };
  },

  async 'stacks.setAtLogin'({ atLogin, ...where }, call) {
    const { mio } = call;
    if (atLogin && !isPerson(call.caller)) {
      throw new MioError('denied', say("A stack is marked to start at login only in Mio's window or at a terminal."));
    }
    const plan = atLogin ? await planStack(call, findStack(call, where), []) : undefined;
    if (plan) saveStack(mio, plan);
    const row = { ...startedStack(call, where), at_login: Number(atLogin) };
    mio.store.write('jobs', () => {
      mio.store.run('UPDATE stacks SET at_login = @at_login WHERE id = @id', row);
      if (plan) saveForLogin(call, plan);
    });
    if (!plan) pruneLoginFiles(mio);
    return toStack(mio.store, row);
  },

  'stacks.remove'(where, call) {
    const { mio } = call;
    const { id } = startedStack(call, where);
    const jobs = mio.store.all<JobRow>('SELECT * FROM jobs WHERE stack_id = ?', id);
    if (jobs.some(isLive)) throw new MioError('conflict', say('That stack is still running. Stop it first.'));
    removeJobs(
      mio,
      jobs.map((job) => job.id),
    );
    mio.store.write('jobs', () => mio.store.run('DELETE FROM stacks WHERE id = ?', id));
    pruneLoginFiles(mio);
    return { id };
  },
} satisfies Handlers;
