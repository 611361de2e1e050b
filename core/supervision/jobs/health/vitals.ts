import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Mio } from '../../../base/store/mio.ts';
import type { HealthCheck, ReadyCheck } from '../../../contract/health.ts';
import { type Message, say } from '../../../contract/message.ts';
import { BRIEF_LINES, briefLines } from '../../events/brief.ts';
import { endEpisodes } from '../../events/episodes.ts';
import { jobFiles } from '../files.ts';
import type { ProcessControl } from '../launch/control.ts';
import { readLog } from '../output/read.ts';
import { isUp } from '../rows.ts';
import type { Supervised } from '../supervised.ts';
import { probe, type Target } from './probes.ts';
import { readinessOf, targetOf, urlOf } from './readiness.ts';

const READY_SECONDS = 60;

/** A task may be an install or a migration. */
const TASK_SECONDS = 600;

const HEALTH = { intervalSeconds: 5, timeoutSeconds: 5, failures: 3 };

/** Looks grow rarer as a start drags on, so that waiting adds at most this share to it. */
const PAUSE_SHARE = 0.02;
const LONGEST_PAUSE_MS = 2000;

/** After a failure of Mio's own, such as a full disk. */
const RETRY_MS = 3000;

/** Follows each run of a job from its start to readiness, and then checks its health. */
export class Vitals {
  readonly #mio: Mio;
  readonly #control: ProcessControl;
  readonly #job: Supervised;
  readonly #ready: ReadyCheck;
  #run: AbortController | undefined;
  #isDisposed = false;

  constructor(mio: Mio, control: ProcessControl, job: Supervised, ready: ReadyCheck) {
    this.#mio = mio;
    this.#control = control;
    this.#job = job;
    this.#ready = ready;
    job.on('progress', () => this.#follow());
    if (job.row.status === 'running' && !isUp(job.row)) this.#expectRun();
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#run?.abort();
  }

  #follow(): void {
    const { row } = this.#job;
    if (this.#isDisposed || isUp(row) === (this.#run !== undefined)) return;
    if (this.#run) {
      this.#run.abort();
      this.#run = undefined;
      if (row.health === 'unhealthy') endEpisodes(this.#mio, row.id, 'superseded', ['unhealthy']);
      if (row.status === 'running') this.#expectRun();
    } else {
      this.#run = new AbortController();
      void this.#watch(this.#run.signal);
    }
  }

  #expectRun(): void {
    this.#job.journal.save({ health: 'starting', url: null });
  }

  async #watch(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        const { health: check = {} } = this.#job.spec;
        const target = check && (targetOf(check) ?? targetOf(this.#ready));
        const { health } = this.#job.row;
        if (health === 'starting' || (health === 'unhealthy' && !target)) await this.#awaitReadiness(signal);
        return check && target ? await this.#checkHealth(target, check, signal) : undefined;
      } catch (error) {
        if (signal.aborted) return;
        this.#mio.log.error(`Checking ${this.#job.row.id} failed`, error);
        await sleep(RETRY_MS, undefined, { signal }).catch(() => {});
      }
    }
  }

  async #awaitReadiness(signal: AbortSignal): Promise<void> {
    const { look, pauseMs } = readinessOf(this.#mio.machine, this.#control, this.#job, this.#ready);
    const seconds = this.#ready.timeoutSeconds ?? (this.#ready.exit === undefined ? READY_SECONDS : TASK_SECONDS);
    const began = performance.now();
    const overdue = AbortSignal.timeout(Math.ceil(seconds * 1000));
    let lacks: Message | undefined;
    for (;;) {
      // A look that hangs must not outlast the time allowed.
      const wasOverdue = overdue.aborted;
      const limit = wasOverdue ? signal : AbortSignal.any([signal, overdue]);
      const news = pauseMs === undefined && once(this.#job, 'progress', { signal: limit }).catch(() => {});
      const finding = await look(limit);
      signal.throwIfAborted();
      if ('url' in finding) return this.#turnReady(finding.url);
      if (lacks === undefined || !overdue.aborted) lacks = finding.lacks;
      if (overdue.aborted)
        await this.#turnUnhealthy(say('is not ready after {seconds} s: {lacks}', { seconds, lacks }), signal);
      const slower = Math.min((performance.now() - began) * PAUSE_SHARE, LONGEST_PAUSE_MS);
      await (pauseMs === undefined ? news : sleep(Math.max(pauseMs, slower), undefined, { signal }));
    }
  }

  async #checkHealth(target: Target, check: HealthCheck, signal: AbortSignal): Promise<never> {
    const { intervalSeconds = HEALTH.intervalSeconds, timeoutSeconds = HEALTH.timeoutSeconds } = check;
    for (let failures = 0; ; ) {
      await sleep(intervalSeconds * 1000, undefined, { signal });
      const patience = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
      const problem = await probe(target, AbortSignal.any([signal, patience]));
      signal.throwIfAborted();
      failures = problem ? failures + 1 : 0;
      if (!problem && this.#job.row.health !== 'ready') this.#turnReady(this.#job.row.url ?? urlOf(target));
      if (failures >= (check.failures ?? HEALTH.failures))
        await this.#turnUnhealthy(say('is unhealthy: {problem}', { problem }), signal);
    }
  }

  #turnReady(url: string | null): void {
    const job = this.#job;
    job.journal.save({ health: 'ready', url });
    endEpisodes(this.#mio, job.row.id, 'resolved', ['unhealthy']);
    job.emit('progress');
  }

  async #turnUnhealthy(what: Message, signal: AbortSignal): Promise<void> {
    const job = this.#job;
    if (job.row.health === 'unhealthy' || job.row.stopping) return;
    const { folder } = jobFiles(this.#mio.machine, job.row.id);
    const { lines } = await readLog(folder, {
      since: job.row.first_line - 1,
      tail: BRIEF_LINES - 1,
      limit: BRIEF_LINES,
    });
    signal.throwIfAborted();
    job.journal.save({ health: 'unhealthy' }, ({ name }) => ({
      type: 'unhealthy',
      text: say('{name} {outcome}.', { name, outcome: what }),
      data: { lines: briefLines(lines.map(({ text }) => text)) },
      episode: 'unhealthy',
    }));
    job.emit('progress');
  }
}
