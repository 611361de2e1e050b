import { EventEmitter, once } from 'node:events';
import { rmSync } from 'node:fs';
import type { Mio } from '../../base/store/mio.ts';
import { MioError, reasonOf } from '../../contract/errors.ts';
import type { JobStatus } from '../../contract/jobs.ts';
import { say, word } from '../../contract/message.ts';
import { processExists } from '../processes/host-process.ts';
import type { StopOptions, Tree } from '../processes/tree.ts';
import { isHandedOn } from '../sessions/handed-on.ts';
import { type Ending, type JobFiles, jobFiles, readCommandPid, readEnding, type Spec, writeSpec } from './files.ts';
import { explainBusyPort } from './health/holder.ts';
import { Journal } from './journal.ts';
import type { ProcessControl } from './launch/control.ts';
import { readRun } from './output/read.ts';
import { Pacer } from './pacer.ts';
import { type Look, Pump } from './pump.ts';
import { Questions } from './questions.ts';
import { type Asker, describeOutcome, describeSpared, exitReport, recoveryReport } from './reports.ts';
import { restartDelay, restartRefusal } from './restarts.ts';
import { isLive, isUp, type JobRow } from './rows.ts';
import { NO_PROCESS, Run, START_MS } from './run.ts';
import { sleepDiscounter } from './sleep.ts';
import { pressKeys } from './typing.ts';

export const DEFAULT_STOP: StopOptions = { signal: 'SIGTERM', graceMs: 3000 };

/** A restarted job that stays up this long has recovered. */
const STABLE_MS = 30_000;

/** For this long after a root's end, its pid still stands for its group. */
const JUST_ENDED_MS = 5000;

/** How often a job that is held for its reader is looked at. */
const PACE_MS = 25;

const NEVER = Number.POSITIVE_INFINITY;

/**
 * One live job. Its row tells the phase: starting (no `pid`), waiting for a restart (`restart_at`), stopping, running, or
 * ended with leftovers. A new runtime carries on from any of them. It emits `progress` after each look and change.
 */
export class Supervised extends EventEmitter<{ progress: []; closed: [] }> {
  readonly journal: Journal;
  spec: Spec;
  readonly pacer: Pacer;
  readonly #mio: Mio;
  readonly #control: ProcessControl;
  readonly #files: JobFiles;
  readonly #pump: Pump;
  readonly #questions: Questions;
  readonly #discountSleep: () => void;
  #turns: Promise<unknown> = Promise.resolve();
  #stopping: Promise<void> | undefined;
  #isRestarting = false;
  #isClosed = false;
  #run: Run;
  /** The process that waits for the job's end, and will report it. */
  #attendant: number | undefined;

  constructor(mio: Mio, control: ProcessControl, row: JobRow, spec: Spec) {
    super();
    this.setMaxListeners(0);
    this.#mio = mio;
    this.#control = control;
    this.#files = jobFiles(mio.machine, row.id);
    this.#run = new Run(control, this.#files, row, mio.machine.now());
    this.spec = spec;
    this.journal = new Journal(mio, row, this.#files, spec.match, () => control.hold(this.tree));
    this.pacer = new Pacer(this.#files.folder, () => control.hold(this.tree));
    this.#questions = new Questions(this.#files, this.journal, () => control.reading(this.tree));
    this.#discountSleep = sleepDiscounter(mio.machine, this.journal);
    this.#pump = new Pump([this.#files.spool, this.#files.exit], () =>
      this.#inTurn(() => this.#look()).catch((error) => this.#failed(error)),
    );
  }

  get row(): JobRow {
    return this.journal.row;
  }

  get tree(): Tree {
    return this.#run.tree;
  }

  get spared(): string[] {
    return this.#run.spared;
  }

  /** Takes over from an earlier runtime. */
  async recover(): Promise<void> {
    if (this.row.stopping) return this.stop(this.row.stopping);
    if (this.row.pid === null && readCommandPid(this.#files)) await this.#inTurn(() => this.#adopt(null));
    await this.sync();
  }

  /** Spawns a prepared job, unless the caller has. */
  async launch({ pid, failure }: { pid?: number | undefined; failure?: string | undefined } = {}): Promise<void> {
    await this.#inTurn(() => this.#launch(pid, failure));
    this.#pump.poke();
  }

  /** Waits until a prepared job has its process, or is given up because whoever was to spawn it has died. */
  async launchSettled(): Promise<void> {
    this.#pump.poke();
    const isPrepared = ({ status, pid, restart_at }: JobRow) => status === 'running' && pid === null && !restart_at;
    while (!this.#isClosed && isPrepared(this.row)) await once(this, 'progress');
  }

  /** Brings the row and the log up to this moment. */
  async sync(): Promise<void> {
    await this.#checkProcesses();
    await this.#inTurn(async () => {
      await this.#look();
      this.journal.saveProgress();
    });
    this.#pump.poke();
  }

  /** Notices what no file change announces: a killed root, an ended session, a sleep. */
  async sweep(): Promise<void> {
    this.#discountSleep();
    await this.#checkProcesses();
    if (this.#isClosed) return;
    const isDue = (this.#run.isRootGone && this.row.status === 'running') || this.#untilDeadline() <= 0;
    if (isDue || this.journal.output.intake.isBehind) this.#pump.poke();
  }

  stop(status: 'stopped' | 'timed-out', options = DEFAULT_STOP, askedBy?: Asker): Promise<void> {
    this.#stopping ??= this.#stop(status, options, askedBy).finally(() => {
      this.#stopping = undefined;
    });
    return this.#stopping;
  }

  /** Ends the present run without an event, and leaves the job prepared. False when it had closed meanwhile. */
  async prepareRestart(spec: Spec, changes: () => Partial<JobRow>): Promise<boolean> {
    if (this.#isRestarting)
      throw new MioError('conflict', say('{name} is already being restarted.', { name: this.row.name }));
    this.#isRestarting = true;
    try {
      await this.#stopping;
      await this.#inTurn(async () => {});
      await this.#run.stop(DEFAULT_STOP);
      return await this.#inTurn(async () => {
        if (this.#isClosed) return false;
        await this.#endRun('Restarted.');
        this.spec = spec;
        this.#prepareRun(changes());
        return true;
      });
    } finally {
      this.#isRestarting = false;
      this.#pump.poke();
    }
  }

  async type(text: string, withEnter: boolean): Promise<void> {
    await this.#inTurn(async () => {
      // Only a terminal echoes the Enter that ends the prompt's line.
      if (!this.#isClosed) await this.#questions.answer(withEnter && !this.spec.tty);
    });
    await pressKeys(this.#control, this.spec, text, withEnter);
    this.#pump.poke();
  }

  /** Leaves the job running for the next runtime. */
  async release(): Promise<void> {
    this.#pump.dispose();
    await this.#inTurn(async () => {
      this.pacer.letGo();
      if (!this.#isClosed) this.journal.saveProgress();
      this.#isClosed = true;
    });
  }

  /** Makes it a foreground job, for as long as that process lives. */
  attend(pid: number, seesOutput: boolean): void {
    this.#attendant = pid;
    this.journal.isWatched = seesOutput;
  }

  /** Makes it a background job. */
  detach(): void {
    this.#attendant = undefined;
    this.journal.isWatched = false;
  }

  /** No stop or restart is deciding how the run ends. */
  get #isLeftAlone(): boolean {
    return !this.#isClosed && this.#stopping === undefined && !this.#isRestarting;
  }

  /** Whoever waits for the job will see its question, and needs no wake. */
  get #hasListener(): boolean {
    return this.#attendant !== undefined && !(this.journal.isWatched && this.spec.governed);
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#turns.then(work).finally(() => this.emit('progress'));
    this.#turns = result.catch(() => {});
    return result;
  }

  /** The sweep tries again. */
  #failed(error: unknown): Look {
    this.#mio.log.error(`Supervising ${this.row.id} failed`, error);
    return { moved: false, dueIn: START_MS };
  }

  #untilDeadline(): number {
    const { pid, restart_at, timeout_at, crashes, started_at } = this.row;
    if (this.#stopping || this.#isRestarting) return NEVER;
    // A new runtime gives a dead caller no more time to spawn its job.
    const preparedAt = crashes > 0 ? this.#run.began : started_at;
    const phaseEnds = pid === null ? preparedAt + START_MS : crashes > 0 ? this.#run.began + STABLE_MS : NEVER;
    return Math.min(restart_at ?? phaseEnds, timeout_at ?? NEVER) - this.#mio.machine.now();
  }

  async #checkProcesses(): Promise<void> {
    const { tiedTo } = this.spec;
    const isOrphan = tiedTo && !(await this.#control.isRunning(tiedTo));
    if (isOrphan && !isHandedOn(this.#mio, this.row.id, tiedTo.sessionId)) this.#stopUnasked('stopped');
    if (this.#attendant !== undefined && !processExists(this.#attendant)) this.detach();
    await this.#inTurn(async () => {
      if (!this.#isLeftAlone) return;
      if (this.row.status !== 'running') await this.#recountLeftovers();
      else if (isUp(this.row)) await this.#run.checkRoot();
    });
  }

  #stopUnasked(status: 'stopped' | 'timed-out'): void {
    this.stop(status, DEFAULT_STOP, status === 'stopped' ? 'owner' : undefined).catch((error) => this.#failed(error));
  }

  async #look(): Promise<Look> {
    const isRunning = this.#isLeftAlone && isUp(this.row);
    const ending = isRunning ? readEnding(this.#files) : undefined;
    const isOver = isRunning && (ending !== undefined || this.#run.isRootGone);
    const isHeld = await this.pacer.pace(isRunning && !isOver);
    let moved = false;
    if (isOver) await this.#conclude(ending);
    else if (!this.#isClosed) {
      this.#discountSleep();
      moved = !isHeld && (await this.journal.catchUp());
      if (isRunning && !isHeld) await this.#questions.listen(moved, () => this.#hasListener);
      if (this.#untilDeadline() <= 0) await this.#meetDeadline();
    }
    if (this.#isClosed) return { moved, dueIn: NEVER };
    const untilQuestion = this.#isLeftAlone && isUp(this.row) ? this.#questions.dueIn : NEVER;
    return { moved, dueIn: isHeld ? PACE_MS : Math.min(this.journal.dueIn, this.#untilDeadline(), untilQuestion) };
  }

  async #timeOut(): Promise<void> {
    const [ports = []] = this.spec.isDefaultTimeout ? await this.#control.ports([this.tree]).catch(() => []) : [];
    if (ports.length > 0) this.journal.save({ timeout_at: null });
    else this.#stopUnasked('timed-out');
  }

  async #meetDeadline(): Promise<void> {
    const { pid, restart_at, timeout_at, crashes } = this.row;
    if (timeout_at !== null && timeout_at <= this.#mio.machine.now()) await this.#timeOut();
    else if (restart_at !== null) await this.#restartAfterFailure();
    else if (pid === null) await this.#adopt(null);
    else this.journal.saveLast({ crashes: 0 }, (row) => recoveryReport(row, crashes));
  }

  async #launch(spawned: number | undefined, failure: string | undefined): Promise<void> {
    if (this.#isClosed || this.#stopping || this.row.pid !== null) return;
    let pid: number;
    try {
      if (failure !== undefined) throw new Error(failure);
      pid = spawned ?? (await this.#control.spawn(this.spec, this.spec.stdin));
    } catch (cause) {
      const message = say('The command could not be started: {reason}', { reason: reasonOf(cause) });
      await this.#endRun(word(message));
      await this.#finish('exited', { exitCode: 127, signal: null, at: this.#mio.machine.now() });
      throw new MioError('spawn_failed', message, { cause });
    }
    await this.#adopt(pid);
  }

  async #adopt(spawned: number | null): Promise<void> {
    const found = await this.#run.identify(spawned);
    if (found.pid === null) await this.#conclude(undefined);
    else this.journal.save({ ...found, question: null });
    this.#questions.startOver();
  }

  /** The command has ended by itself. */
  async #conclude(ending: Ending | undefined): Promise<void> {
    await this.#run.findLeftovers(ending !== undefined && this.#mio.machine.now() - ending.at < JUST_ENDED_MS);
    const delay = ending && restartDelay(this.row, this.spec, ending);
    if (ending && delay !== undefined) {
      // What the failed run left behind may hold the port that the next one needs.
      await this.#run.stop(DEFAULT_STOP);
      const outcome = describeOutcome({ ...ending, status: 'exited', leftovers: 0 });
      await this.#endRun(`The command ${word(outcome)}. Restarting in ${delay / 1000} s.`);
      return this.journal.save({ crashes: this.row.crashes + 1, restart_at: this.#mio.machine.now() + delay });
    }
    await this.#endRun();
    await this.#finish(ending ? 'exited' : 'lost', ending);
  }

  async #restartAfterFailure(): Promise<void> {
    const { row } = this;
    const refusal = await restartRefusal(this.#mio, row, this.spec);
    if (refusal) {
      await this.#endRun(`Not restarted. ${word(refusal)}`);
      this.journal.save({ crashes: row.crashes - 1 });
      return this.#finish('exited', readEnding(this.#files));
    }
    this.#prepareRun({});
    await this.#launch(undefined, undefined);
    this.#pump.poke();
  }

  #prepareRun(changes: Partial<JobRow>): void {
    writeSpec(this.#mio.machine, this.spec);
    const run = { restarts: this.row.restarts + 1, first_line: this.journal.lines + 1, question: null };
    this.journal.save({ ...NO_PROCESS, restart_at: null, ...run, ...changes });
    this.#questions.forget();
    this.#run = new Run(this.#control, this.#files, this.row, this.#mio.machine.now());
  }

  async #stop(status: 'stopped' | 'timed-out', options: StopOptions, askedBy: Asker | undefined): Promise<void> {
    // A turn can be long under a flood, so a job that is plainly running is signalled without waiting for one.
    if (!isUp(this.row) || readEnding(this.#files)) {
      await this.#inTurn(async () => {
        const ending = isUp(this.row) && !this.row.stopping && !this.#isRestarting && readEnding(this.#files);
        if (ending && !this.#isClosed) await this.#conclude(ending);
      });
    }
    try {
      if (!this.#isClosed && this.row.status === 'running') this.journal.save({ stopping: status });
    } catch (error) {
      // A full disk is a reason to stop a job, not to refuse.
      this.#failed(error);
    }
    if (this.#isClosed) return;
    // Outside a turn, so that what the job prints as it shuts down is still read.
    await this.#run.stop(options);
    await this.#inTurn(async () => {
      if (this.#isClosed) return;
      if (this.row.status !== 'running') return this.#recountLeftovers({ timeout_at: null });
      await this.#endRun(describeSpared(this.spared));
      const killed = { exitCode: null, signal: 'SIGKILL', at: this.#mio.machine.now() };
      await this.#finish(status, readEnding(this.#files, options.signal) ?? killed, askedBy);
    });
  }

  async #endRun(remark?: string): Promise<void> {
    await this.journal.read();
    await this.journal.output.intake.endLine(remark);
  }

  async #finish(status: JobStatus, ending: Ending | undefined, askedBy?: Asker): Promise<void> {
    const hasPassed = status === 'stopped' || (status === 'exited' && ending?.exitCode === 0);
    const output = hasPassed ? [] : await readRun(this.#files.folder, this.row.first_line);
    const details = {
      output,
      portHolder: await explainBusyPort(this.#mio, this.#control, this.spec, output),
      crashes: this.row.crashes,
      foreground: this.#attendant !== undefined,
      askedBy,
    };
    const changes: Partial<JobRow> = {
      status,
      exit_code: ending?.exitCode ?? null,
      signal: ending?.signal ?? null,
      ended_at: Math.max(this.row.started_at, ending?.at ?? this.#mio.machine.now()),
      leftovers: this.#run.leftovers,
      stopping: null,
      question: null,
      restart_at: null,
      crashes: 0,
    };
    this.journal.saveLast(changes, (row) => exitReport(this.#mio, row, details));
    this.detach();
    this.#closeIfOver();
  }

  async #recountLeftovers(changes: Partial<JobRow> = {}): Promise<void> {
    await this.#run.recountLeftovers();
    const { leftovers } = this.#run;
    if (leftovers === this.row.leftovers && Object.keys(changes).length === 0) return;
    if (leftovers === 0) await this.#endRun();
    this.journal.saveLast({ leftovers, ...changes });
    this.#closeIfOver();
  }

  #closeIfOver(): void {
    if (isLive(this.row)) return;
    this.#isClosed = true;
    this.#pump.dispose();
    this.pacer.dispose();
    this.emit('closed');
    for (const path of [this.#files.spool, this.#files.exit, this.#files.input, this.#files.lifeline])
      rmSync(path, { force: true, maxRetries: 3 });
  }
}
