import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../../base/operations/handlers.ts';
import { reasonOf } from '../../contract/errors.ts';
import type { Job } from '../../contract/jobs.ts';
import { say, type Unworded, word } from '../../contract/message.ts';
import type { Started } from '../../contract/stacks.ts';
import { acknowledgeFailure, cameUp, startFailure } from '../jobs/health/report.ts';
import { getJobRow, toJob } from '../jobs/rows.ts';
import { inOrder, type Step } from './order.ts';

/** A job without a check has to last this long to count as started. */
const SETTLE_MS = 500;

/** How soon the wait for one job gives way to another's failure. */
const WAIT_SLICE_SECONDS = 0.5;

export interface StartStep extends Step {
  isTask: boolean;
  /** Gives the step's job, started if need be. */
  start(): Promise<Job>;
}

/** Starts jobs in order, each once those before it are ready. After a failure it starts no more. */
export class Starting {
  readonly #call: Call;
  readonly #steps: StartStep[];
  readonly #jobIds = new Map<string, string>();
  readonly #failures: Unworded<Started['failures']> = [];
  readonly #unready: Set<string>;
  readonly done: Promise<void>;

  constructor(call: Call, steps: StartStep[]) {
    this.#call = call;
    this.#steps = steps;
    this.#unready = new Set(steps.map(({ name }) => name));
    this.done = inOrder(steps, (step) => this.#take(step)).then(() => this.#lookAgain());
  }

  /** How far it has got, for the answer to `call`. That may be a later one than began it. */
  report(call: Call): Unworded<Started> {
    const failed = this.#failures.map(({ name }) => name);
    for (const job of failed.flatMap((name) => this.#jobOf(name) ?? [])) acknowledgeFailure(call, job);
    return {
      jobs: this.#jobs,
      failures: [...this.#failures],
      waiting: [...this.#unready].filter((name) => !failed.includes(name)),
    };
  }

  get #isOver(): boolean {
    return this.#failures.length > 0 || this.#call.signal.aborted;
  }

  get #jobs(): Job[] {
    return this.#steps.flatMap(({ name }) => this.#jobOf(name) ?? []);
  }

  #jobOf(name: string): Job | undefined {
    const row = getJobRow(this.#call.mio.store, this.#jobIds.get(name) ?? '');
    return row && toJob(row);
  }

  async #take({ name, isTask, start }: StartStep): Promise<boolean> {
    if (this.#isOver) return false;
    try {
      let job = await start();
      this.#jobIds.set(name, job.id);
      this.#showProgress();
      while (job.status === 'running' && job.health === 'starting') {
        if (this.#isOver) return false;
        job = await this.#call.invoke('jobs.ready', { id: job.id, timeoutSeconds: WAIT_SLICE_SECONDS });
      }
      if (cameUp(job, isTask)) return this.#unready.delete(name);
      this.#failures.push(await startFailure(this.#call, job));
    } catch (error) {
      const message = reasonOf(error);
      this.#failures.push({
        name,
        jobId: null,
        message: word(message).startsWith(name) ? message : say('{name}: {detail}', { name, detail: message }),
        lines: [],
      });
    }
    return false;
  }

  #showProgress(): void {
    const starting = [...this.#unready].filter((name) => this.#jobIds.has(name));
    const total = this.#steps.length;
    this.#call.progress({ message: `Starting ${starting.join(', ')}`, done: total - this.#unready.size, total });
  }

  /** One that was ready may have failed while the others started. */
  async #lookAgain(): Promise<void> {
    if (this.#isOver) return;
    const { now } = this.#call.mio.machine;
    const unchecked = this.#jobs.filter(({ health, status }) => health === null && status === 'running');
    const youngest = Math.max(0, ...unchecked.map(({ startedAt }) => Date.parse(startedAt)));
    const left = Math.min(youngest + SETTLE_MS - now(), SETTLE_MS);
    if (left > 0) await sleep(left);
    for (const { name, isTask } of this.#steps) {
      const job = this.#jobOf(name);
      if (job && !cameUp(job, isTask)) this.#failures.push(await startFailure(this.#call, job));
    }
  }
}

export function joined(all: Unworded<Started>[]): Unworded<Started> {
  return {
    jobs: all.flatMap(({ jobs }) => jobs),
    failures: all.flatMap(({ failures }) => failures),
    waiting: all.flatMap(({ waiting }) => waiting),
  };
}
