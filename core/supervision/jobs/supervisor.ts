import { restMatcher } from '../../base/matching/matcher.ts';
import type { Mio } from '../../base/store/mio.ts';
import { ensureFiles, jobFiles, readSpec, type Spec } from './files.ts';
import { targetOf } from './health/readiness.ts';
import { Vitals } from './health/vitals.ts';
import type { ProcessControl } from './launch/control.ts';
import { markTime } from './line-times.ts';
import { disownOtherHomesJobs } from './other-home.ts';
import { getJobRow, type JobRow, LIVE } from './rows.ts';
import { Supervised } from './supervised.ts';

/** Output and exits are noticed as they happen. The sweep is for the rest, and runs only while there are jobs. */
const SWEEP_MS = 3000;

/** The spools' guard and the patterns' thread stay this long after the last job, since jobs often come in a row. */
const LINGER_MS = 5000;

/** The runtime's live jobs. */
export class Supervisor {
  readonly control: ProcessControl;
  readonly #mio: Mio;
  readonly #onClosed: () => void;
  readonly #jobs = new Map<string, Supervised>();
  readonly #vitals = new Map<string, Vitals>();
  #sweeper: NodeJS.Timeout | undefined;
  #resting: NodeJS.Timeout | undefined;
  #dismissGuard: (() => void) | undefined;

  constructor(mio: Mio, control: ProcessControl, onClosed: () => void) {
    this.#mio = mio;
    this.control = control;
    this.#onClosed = onClosed;
  }

  get(id: string): Supervised | undefined {
    return this.#jobs.get(id);
  }

  all(): Supervised[] {
    return [...this.#jobs.values()];
  }

  add(row: JobRow, spec: Spec): Supervised {
    const job = new Supervised(this.#mio, this.control, row, spec);
    this.#jobs.set(row.id, job);
    this.#timeLines(job);
    const ready = spec.ready ?? (spec.health ? targetOf(spec.health) : undefined);
    if (ready) this.#vitals.set(row.id, new Vitals(this.#mio, this.control, job, ready));
    this.#sweeper ??= setInterval(() => {
      for (const each of this.#jobs.values()) this.#logFailure(each.sweep());
    }, SWEEP_MS);
    clearTimeout(this.#resting);
    this.#dismissGuard ??= this.control.guardSpools((error) => this.#mio.log.error('Guarding spools failed', error));
    job.once('closed', () => {
      this.#jobs.delete(row.id);
      this.#vitals.delete(row.id);
      if (this.#jobs.size === 0) this.#rest();
      this.#onClosed();
    });
    return job;
  }

  /** Picks up the jobs that an earlier runtime left. */
  recover(): void {
    const { store, machine } = this.#mio;
    disownOtherHomesJobs(this.#mio);
    for (const row of store.all<JobRow>(`SELECT * FROM jobs WHERE ${LIVE}`)) {
      const saved = readSpec(jobFiles(machine, row.id));
      // A restored backup has rows without files. Such a job can still be followed to its end, but not started again.
      const spec = saved ?? { id: row.id, cwd: row.cwd, env: {}, timeoutSeconds: 0, governed: true };
      const job = this.add(row, spec);
      const restoring = async () => {
        ensureFiles(machine, row.id);
        if (!saved) job.journal.save({ max_restarts: 0, restart_at: null });
        await job.recover();
      };
      this.#logFailure(restoring());
    }
  }

  /** Forgetting a project deletes its jobs' rows, after which nobody else could stop them. */
  stopForgotten(): void {
    for (const [id, job] of this.#jobs) if (!getJobRow(this.#mio.store, id)) this.#logFailure(job.stop('stopped'));
  }

  async dispose(): Promise<void> {
    this.#stopSweeping();
    clearTimeout(this.#resting);
    if (this.#jobs.size === 0) this.#dismissGuard?.();
    for (const vitals of this.#vitals.values()) vitals.dispose();
    await Promise.all(this.all().map((job) => job.release()));
  }

  #timeLines(job: Supervised): void {
    const { machine } = this.#mio;
    let timed = job.journal.lines;
    job.on('progress', () => {
      if (job.journal.lines === timed) return;
      timed = job.journal.lines;
      try {
        markTime(jobFiles(machine, job.row.id).folder, { line: timed, at: machine.now() });
      } catch {
        // On a full disk these lines get the next mark's time.
      }
    });
  }

  #rest(): void {
    this.#stopSweeping();
    this.#resting = setTimeout(() => {
      this.#dismissGuard?.();
      this.#dismissGuard = undefined;
      restMatcher(this.#mio.machine);
    }, LINGER_MS);
  }

  #stopSweeping(): void {
    clearInterval(this.#sweeper);
    this.#sweeper = undefined;
  }

  #logFailure(work: Promise<void>): void {
    work.catch((error) => this.#mio.log.error('Supervising a job failed', error));
  }
}
