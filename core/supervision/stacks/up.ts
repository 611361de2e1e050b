import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../../base/operations/handlers.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Job } from '../../contract/jobs.ts';
import type { Unworded } from '../../contract/message.ts';
import type { Output, ParsedInput } from '../../contract/operations.ts';
import type { Started } from '../../contract/stacks.ts';
import { isPerson } from '../approvals/authorize.ts';
import { expectLaunch, launch } from '../jobs/handlers.ts';
import { toJob } from '../jobs/rows.ts';
import { saveForLogin } from './login-file.ts';
import { type Plan, planStack } from './plan.ts';
import { findStack, getStackRow, latestJobs, saveStack } from './rows.ts';
import { Starting } from './starting.ts';

/** How long a `web` process without a check is given to open a port, so that its URL can be shown. */
const WEB_PORT_MS = 2000;
const PORT_POLL_MS = 100;

/** The starts that have outlasted their call. The same call takes one up again, and needs no second approval. */
const unfinished = new WeakMap<Mio, Map<string, Starting>>();

/** Returns once the plan has been approved and its first processes are on their way. */
export async function startPlan(call: Call, plan: Plan): Promise<Starting> {
  const { id, file, processes } = plan;
  const { ticket, toStart } = await call.invoke('stacks.authorize', { id, file, processes });
  saveStack(call.mio, plan);
  async function start(name: string): Promise<Job> {
    const kept = toStart.includes(name) ? undefined : latestJobs(call.mio.store, id).find((row) => row.name === name);
    if (kept) return toJob(kept);
    const prepared = await call.invoke('stacks.prepare', { ticket, name });
    return prepared.existing ? prepared : launch(call, prepared.id);
  }
  return new Starting(
    call,
    processes.map(({ name, after, ready }) => ({
      name,
      after,
      isTask: ready?.exit !== undefined,
      start: () => start(name),
    })),
  );
}

/** Gives the running jobs that no check has found an address for their ports, and the first as their URL. */
export async function withAddresses({ invoke, mio }: Call, started: Unworded<Started>): Promise<Unworded<Started>> {
  const unknown = started.jobs.filter(({ status, url }) => status === 'running' && url === null);
  if (unknown.length === 0) return started;
  const look = async () => (await invoke('jobs.sync', { ids: unknown.map(({ id }) => id), ports: true })).ports;
  const web = started.failures.length === 0 && unknown.find(({ name, health }) => name === 'web' && health === null);
  let found = await look();
  const patience = web ? Math.min(Date.parse(web.startedAt) + WEB_PORT_MS - mio.machine.now(), WEB_PORT_MS) : 0;
  for (let waited = 0; web && !found[web.id]?.length && waited < patience; waited += PORT_POLL_MS) {
    await sleep(PORT_POLL_MS);
    found = await look();
  }
  const addressed = (job: Job): Job => {
    const ports = found[job.id];
    return ports?.length ? { ...job, ports, url: `http://localhost:${ports[0]}` } : job;
  };
  return { ...started, jobs: started.jobs.map(addressed) };
}

async function begin(call: Call, stack: { id: string; file: string }, names: string[]): Promise<Starting> {
  expectLaunch(call);
  const plan = await planStack(call, stack, names);
  const starting = await startPlan(call, plan);
  const followsAtLogin = names.length === 0 && isPerson(call.caller) && getStackRow(call.mio.store, stack.id)?.at_login;
  if (followsAtLogin) saveForLogin(call, plan);
  return starting;
}

export async function up(
  { names, waitSeconds, ...where }: ParsedInput<'stacks.up'>,
  call: Call,
): Promise<Unworded<Output<'stacks.up'>>> {
  const began = performance.now();
  const stack = findStack(call, where);
  const key = [stack.id, ...names].join(' ');
  const underWay = unfinished.get(call.mio) ?? new Map<string, Starting>();
  unfinished.set(call.mio, underWay);
  const starting = underWay.get(key) ?? (await begin(call, stack, names));
  underWay.set(key, starting);
  const ended = new AbortController();
  const done = starting.done.finally(() => {
    underWay.delete(key);
    ended.abort();
  });
  const left = waitSeconds === undefined ? undefined : Math.max(0, waitSeconds * 1000 - (performance.now() - began));
  await (left === undefined ? done : Promise.race([done, sleep(left, undefined, ended).catch(() => {})]));
  return { id: stack.id, ...(await withAddresses(call, starting.report(call))) };
}
