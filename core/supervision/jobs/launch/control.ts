import type { ProcessInfo } from '../../processes/table.ts';
import type { StopOptions, Tree } from '../../processes/tree.ts';
import type { Spec } from '../files.ts';

export interface Root {
  pid: number;
  identity: string | null;
}

/** An `open` input never ends, and can be typed into. A terminal's always is. */
export type Stdin = 'ignore' | 'inherit' | 'open';

/** Whether a job reads its input. It is `perhaps` where the system does not tell. */
export type Reading = 'blocked' | 'perhaps' | 'no';

/** All that differs between systems in running a job. */
export interface ProcessControl {
  /** Starts the root, which outlives this process, and returns its pid. */
  spawn(spec: Spec, stdin?: Stdin): Promise<number>;
  type(spec: Spec, keys: string): Promise<void>;
  reading(tree: Tree): Reading;
  /** Finds the root of a job. `pid` is what its spawner saw, which inside a sandbox may mean nothing here. */
  findRoot(tag: string, pid: number | null): Promise<Root | undefined>;
  /** Null where `isRunning` would not use it. */
  identityOf(pid: number): Promise<string | null>;
  /** A cheap look at any process, which compares its identity only where that costs nothing. */
  isRunning(process: Root): Promise<boolean>;
  /** Once the root has been proven it may be judged by its pid, which is cheap. Never a reason to signal. */
  isRootAlive(tree: Tree, wasProven: boolean): Promise<boolean>;
  /** The tree's living processes besides its root and its relay. */
  members(tree: Tree): Promise<ProcessInfo[]>;
  /** Keeps the tree from writing until the returned function is called or this process dies. */
  hold(tree: Tree): Promise<() => void>;
  /** Keeps the spools capped should this process end before the returned function is called. */
  guardSpools(onError: (error: Error) => void): () => void;
  /** Returns the pids that could not be ended. */
  stop(tree: Tree, options: StopOptions): Promise<number[]>;
  /** The names of the shared daemons that the tree started, which a stop leaves running. */
  spared(tree: Tree): Promise<string[]>;
  /** The listening TCP ports of each tree. */
  ports(trees: Tree[]): Promise<number[][]>;
}
