import { setTimeout as sleep } from 'node:timers/promises';
import type { ProcessInfo } from '../processes/table.ts';
import type { StopOptions, Tree } from '../processes/tree.ts';
import { type JobFiles, readCommandPid } from './files.ts';
import type { ProcessControl } from './launch/control.ts';
import { holdsLifeline } from './liveness.ts';
import type { JobRow } from './rows.ts';

/** How long a prepared job may take to show its process. */
export const START_MS = 20_000;

/** Helpers that end with their command need a moment to do so. */
const LEFTOVER_SETTLE_MS = 150;

export type ProcessColumns = Pick<JobRow, 'pid' | 'root_pid' | 'identity'>;

export const NO_PROCESS: ProcessColumns = { pid: null, root_pid: null, identity: null };

/** What is known of the processes of one run of a job. A restart makes a new one. */
export class Run {
  readonly #control: ProcessControl;
  readonly #files: JobFiles;
  #isRootProven = false;
  #leftovers: ProcessInfo[] = [];
  #root: Tree;
  readonly began: number;
  isRootGone = false;
  /** The shared daemons that its stop left running. */
  spared: string[] = [];

  constructor(control: ProcessControl, files: JobFiles, row: ProcessColumns & { id: string }, began: number) {
    this.#control = control;
    this.#files = files;
    this.#root = { tag: row.id, pid: row.root_pid, identity: row.identity };
    this.began = began;
  }

  get tree(): Tree {
    return { ...this.#root, known: this.#leftovers };
  }

  get leftovers(): number {
    return this.#leftovers.length;
  }

  /** Finds the processes after a spawn, or without `spawned` those of a spawn that nobody reported. */
  async identify(spawned: number | null): Promise<ProcessColumns> {
    const deadline = spawned === null ? 0 : performance.now() + START_MS;
    for (let pause = 1; !readCommandPid(this.#files) && performance.now() < deadline; pause = Math.min(2 * pause, 50)) {
      await sleep(pause);
    }
    const { tag } = this.#root;
    const root = await this.#control.findRoot(tag, spawned);
    this.#root = { tag, pid: root?.pid ?? null, identity: root?.identity ?? null };
    this.#isRootProven = root !== undefined;
    // A runtime in a sandbox does not see a root outside it.
    this.isRootGone = root === undefined && !holdsLifeline(this.#files);
    // In another pid namespace, the pid that the command reports is not its pid here.
    const isSandboxed = root && spawned !== null && root.pid !== spawned;
    const pid = (isSandboxed ? undefined : readCommandPid(this.#files)) ?? this.#root.pid;
    return { pid, root_pid: this.#root.pid, identity: this.#root.identity };
  }

  async checkRoot(): Promise<void> {
    this.#isRootProven = await this.#control.isRootAlive(this.tree, this.#isRootProven);
    this.isRootGone = !this.#isRootProven;
  }

  /** After the command's end. */
  async findLeftovers(justEnded: boolean): Promise<void> {
    this.#leftovers = await this.#control.members({ ...this.tree, justEnded });
    if (this.leftovers === 0) return;
    await sleep(LEFTOVER_SETTLE_MS);
    this.#leftovers = await this.#control.members(this.tree);
  }

  /** Lists all processes again only when one that was known has gone. */
  async recountLeftovers(): Promise<void> {
    const alive = await Promise.all(this.#leftovers.map((info) => this.#control.isRunning(info)));
    if (alive.length === 0 || alive.includes(false)) this.#leftovers = await this.#control.members(this.tree);
  }

  /** Whatever survives counts as left over. */
  async stop(options: StopOptions): Promise<void> {
    this.spared = await this.#control.spared(this.tree);
    const survivors = await this.#control.stop(this.tree, options);
    this.#leftovers = survivors.length > 0 ? await this.#control.members(this.tree) : [];
  }
}
