import { setTimeout as sleep } from 'node:timers/promises';
import type { ProcessInfo, ProcessTable } from './table.ts';

const KILL_ROUNDS = 40;

/** What is known of a process tree that Mio started. Its root led a new session and group. */
export interface Tree {
  tag: string;
  pid: number | null;
  identity: string | null;
  /** Processes seen in the tree before, which stay part of it when they lose their parent. */
  known?: ProcessInfo[];
  /** The root ended a moment ago, too lately for a stranger to have taken its pid and left a group behind. */
  justEnded?: boolean;
  /** Pids that a stop leaves alone, though they may be in the root's group. */
  exempt?: number[];
}

export interface StopOptions {
  signal: 'SIGTERM' | 'SIGINT';
  graceMs: number;
}

/**
 * Starts from the processes that prove to be the tree's, by identity or by tag, and adds their descendants and the rest
 * of the root's group and session. A pid alone proves nothing, since it may have been reused.
 */
function descendantsOf(tree: Tree, all: ProcessInfo[]): ProcessInfo[] {
  const identities = new Map([...(tree.known ?? []), tree].map(({ pid, identity }) => [pid, identity]));
  // A job may have started the runtime, whose other jobs are not this one's.
  const others = all.filter(({ pid }) => pid !== process.pid);
  const members = new Set(
    others.filter(({ pid, identity, tag }) => tag === tree.tag || identities.get(pid) === identity),
  );
  const isInGroup = ({ group, session }: ProcessInfo) =>
    tree.pid !== null && (group === tree.pid || session === tree.pid);
  const isVacant = tree.justEnded && !others.some(({ pid }) => pid === tree.pid);
  if (isVacant || [...members].some(isInGroup)) for (const info of others.filter(isInGroup)) members.add(info);
  const children = Map.groupBy(others, ({ parent }) => parent);
  for (const { pid } of members) for (const child of children.get(pid) ?? []) members.add(child);
  return [...members];
}

const sessionOf = ({ session, group }: ProcessInfo) => session ?? group;

/** The shared daemons that went off on their own. One that the job runs in its foreground is the job. */
function daemonsAmong(tree: Tree, processes: ProcessInfo[]): ProcessInfo[] {
  // The command of a job with a terminal leads a session of its own.
  const ownSessions = new Set([tree.pid, ...processes.filter(({ parent }) => parent === tree.pid).map(sessionOf)]);
  return processes.filter((info) => info.daemon !== undefined && !ownSessions.has(sessionOf(info)));
}

/** The tree's processes, without the shared daemons that it started and all that runs in those. */
export function membersOf(tree: Tree, all: ProcessInfo[]): ProcessInfo[] {
  const processes = descendantsOf(tree, all);
  const spared = new Set(daemonsAmong(tree, processes));
  for (const one of spared) {
    for (const info of processes) if (info.parent === one.pid || sessionOf(info) === sessionOf(one)) spared.add(info);
  }
  return processes.filter((info) => !spared.has(info) && !tree.exempt?.includes(info.pid));
}

/** The names of the shared daemons that stopping the tree leaves running. */
export function sparedBy(tree: Tree, all: ProcessInfo[]): string[] {
  return [...new Set(daemonsAmong(tree, descendantsOf(tree, all)).flatMap(({ daemon }) => daemon ?? []))];
}

/** False when the process has gone or may not be signalled. A negative pid means a group. */
export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/** One signal for each process. The group gets its own at once, which also reaches children forked since the listing. */
function signalMembers(tree: Tree, members: ProcessInfo[], signal: NodeJS.Signals): void {
  const whole = tree.exempt?.length ? null : tree.pid;
  if (whole !== null && members.some(({ group }) => group === whole)) sendSignal(-whole, signal);
  for (const { pid, group } of members) if (group !== whole) sendSignal(pid, signal);
}

/** Asks the tree to end, kills what is left after the grace period, and returns the pids that survived even that. */
export async function stopTree(table: ProcessTable, tree: Tree, { signal, graceMs }: StopOptions): Promise<number[]> {
  let members = membersOf(tree, await table.all());
  async function lookAgain(afterMs: number): Promise<void> {
    await sleep(afterMs);
    members = membersOf({ ...tree, known: members }, await table.all());
  }
  signalMembers(tree, members, signal);
  // A stopped process acts on nothing but KILL until it continues.
  signalMembers(tree, members, 'SIGCONT');
  const deadline = performance.now() + graceMs;
  for (let pause = 10; members.length > 0 && performance.now() < deadline; pause = Math.min(pause * 2, 250)) {
    await lookAgain(pause);
  }
  for (let round = 0; members.length > 0 && round < KILL_ROUNDS; round++) {
    signalMembers(tree, members, 'SIGKILL');
    await lookAgain(10 + round * 2);
  }
  return members.map(({ pid }) => pid);
}
