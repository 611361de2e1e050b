import type { Call, Handlers } from '../../base/operations/handlers.ts';
import type { Store } from '../../base/store/store.ts';
import { newId } from '../../base/system/ids.ts';
import { DAY_MS } from '../../base/system/time.ts';
import { MioError } from '../../contract/errors.ts';
import type { StartedJob } from '../../contract/jobs.ts';
import { say } from '../../contract/message.ts';
import type { StackProcess } from '../../contract/stacks.ts';
import { authorizeCommand, commandRefusal, isPerson } from '../approvals/authorize.ts';
import { endEpisodes } from '../events/episodes.ts';
import { prepareJob } from '../jobs/prepare.ts';
import { toJob } from '../jobs/rows.ts';
import { DEFAULT_STOP, type Supervised } from '../jobs/supervised.ts';
import type { Supervisor } from '../jobs/supervisor.ts';
import { asOneCommand, digestOf } from './approval.ts';
import { latestJobs } from './rows.ts';

/** What was approved and has not been started yet. */
interface Ticket {
  id: string;
  caller: Call['caller'];
  left: Map<string, StackProcess>;
  issuedAt: number;
}

const isCurrent = (job: Supervised | undefined, process: StackProcess): job is Supervised =>
  job?.row.status === 'running' && !job.row.stopping && job.spec.stack?.digest === digestOf(process);

/** A task that has succeeded runs again only for the sake of a process that is to start, or if none follows it. */
function withoutDoneTasks(store: Store, id: string, all: StackProcess[], absent: StackProcess[]): StackProcess[] {
  const succeeded = latestJobs(store, id).filter(({ status, exit_code }) => status === 'exited' && exit_code === 0);
  const isDone = ({ name, ready }: StackProcess) =>
    ready?.exit !== undefined &&
    succeeded.some((job) => job.name === name) &&
    all.some(({ after }) => after.includes(name));
  const needed = new Set(absent.filter((process) => !isDone(process)));
  for (const { after } of needed) for (const task of absent) if (after.includes(task.name)) needed.add(task);
  return absent.filter((process) => needed.has(process));
}

/** The runtime keeps what was approved, so a caller can start nothing else with it. */
export function ticketHandlers(supervisor: Supervisor) {
  const tickets = new Map<string, Ticket>();
  const liveJob = (id: string, name: string) =>
    supervisor.all().findLast(({ row }) => row.stack_id === id && row.name === name);

  async function prepare(call: Call, id: string, process: StackProcess): Promise<StartedJob> {
    const { name, command, cwd, variables, after, port, ready, health, match, restart, tty } = process;
    const refusal = isPerson(call.caller) ? undefined : await commandRefusal(call.mio, command);
    if (refusal) throw new MioError('denied', refusal);
    const live = liveJob(id, name);
    if (isCurrent(live, process)) return { ...toJob(live.row), existing: true };
    await liveJob(id, name)?.stop('stopped', DEFAULT_STOP, 'owner');
    const earlier = latestJobs(call.mio.store, id).find((job) => job.name === name);
    const input = {
      name,
      command,
      cwd,
      ready,
      health,
      match,
      tty,
      timeoutSeconds: 0,
      restartOnFailure: restart !== 'no',
    };
    const membership = { id, after, variables, port, digest: digestOf(process), restartsAlways: restart === 'always' };
    const job = await prepareJob(supervisor, input, call, membership);
    if (job.stackId !== id) {
      throw new MioError(
        'conflict',
        say('{name} is already running outside this stack, as {id}. Stop that first.', { name, id: job.id }),
      );
    }
    if (earlier) endEpisodes(call.mio, earlier.id, 'superseded');
    return job;
  }

  return {
    async 'stacks.authorize'({ id, file, processes }, call) {
      // After a reboot its jobs pass for running until they have been looked at.
      await Promise.all(processes.map(({ name }) => liveJob(id, name)?.sync()));
      await Promise.all(processes.map(({ name }) => liveJob(id, name)?.launchSettled()));
      const absent = processes.filter((process) => !isCurrent(liveJob(id, process.name), process));
      const toStart = withoutDoneTasks(call.mio.store, id, processes, absent);
      const ticket = newId('ticket');
      if (toStart.length === 0) return { ticket, toStart: [] };
      await authorizeCommand(call, asOneCommand(file, toStart));
      const now = performance.now();
      // A start that failed or was given up leaves its ticket behind.
      for (const [key, { issuedAt }] of tickets) if (now - issuedAt > DAY_MS) tickets.delete(key);
      const left = new Map(toStart.map((process) => [process.name, process]));
      tickets.set(ticket, { id, caller: call.caller, left, issuedAt: now });
      return { ticket, toStart: [...left.keys()] };
    },

    'stacks.prepare'({ ticket: key, name }, call) {
      const ticket = tickets.get(key);
      const process = ticket?.left.get(name);
      if (!ticket || !process || ticket.caller.pid !== call.caller.pid || ticket.caller.door !== call.caller.door) {
        throw new MioError(
          'denied',
          say('The approval to start {name} has been used or has lapsed. Start the stack again.', { name }),
        );
      }
      ticket.left.delete(name);
      if (ticket.left.size === 0) tickets.delete(key);
      return prepare({ ...call, caller: ticket.caller }, ticket.id, process);
    },
  } satisfies Handlers;
}
