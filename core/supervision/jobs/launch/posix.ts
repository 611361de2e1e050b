import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Machine } from '../../../base/system/machine.ts';
import { MioError } from '../../../contract/errors.ts';
import { say } from '../../../contract/message.ts';
import { type ProcessInfo, type ProcessTable, runTool } from '../../processes/table.ts';
import { membersOf, sendSignal, sparedBy, stopTree, type Tree } from '../../processes/tree.ts';
import { isRelayed, jobFiles, readEnding, type Spec } from '../files.ts';
import { holdsLifeline } from '../liveness.ts';
import type { ProcessControl, Stdin } from './control.ts';
import { typeThroughKeeper } from './keeper-link.ts';
import { withPatientNode } from './patient-node.ts';
import { openLifeline, openPipes, writeToInput } from './pipes.ts';
import { lsofListeners, portsOf, procListeners } from './ports.ts';
import { isRelay, readingUnder, terminalRelayUnder } from './reading.ts';
import { startSpoolGuard } from './spool-guard.ts';
import { terminalKeeper } from './terminals.ts';
import { wrapperCommand } from './wrapper.ts';

/** Lets a write that was under way finish. */
const HOLD_SETTLE_MS = 2;

/** Continues the processes if its input ends without a line, which means that the runtime died while holding them. */
const GUARD = 'read _ || kill -s CONT -- "$@"';

/** A relay whose writers have gone ends at once. One that takes this long still has a writer somewhere. */
const RELAY_DRAIN_MS = 2000;

const OUT_OF_REACH = say(
  'The job is still running: Mio\'s runtime is in a container or sandbox, and cannot reach it. Stop it from where it was started, after "mio runtime stop".',
);

async function spawnRoot([program = '', ...words]: string[], options: SpawnOptions): Promise<number> {
  const child = spawn(program, words, { ...options, detached: true });
  await once(child, 'spawn');
  child.unref();
  return child.pid as number;
}

async function spawnPlain(machine: Machine, spec: Spec, stdin: Stdin): Promise<number> {
  const files = jobFiles(machine, spec.id);
  const { input, output } = await openPipes(machine, files, stdin === 'open');
  const [spool, exit] = [openSync(files.spool, 'a'), openSync(files.exit, 'a')];
  const outputs = output ? [output.writer, exit, output.reader, spool, output.lifeline] : [spool, exit];
  try {
    return await spawnRoot(wrapperCommand(machine.platform, spec, output !== undefined).flat(), {
      cwd: spec.cwd,
      env: output?.isPipe ? withPatientNode(machine, spec) : spec.env,
      stdio: [stdin === 'open' ? (input ?? 'ignore') : stdin, ...outputs],
    });
  } finally {
    for (const descriptor of [input, ...outputs]) if (descriptor !== undefined) closeSync(descriptor);
  }
}

async function spawnInTerminal(machine: Machine, { id }: Spec): Promise<number> {
  const { argv, env } = terminalKeeper(machine, id);
  const lifeline = await openLifeline(machine, jobFiles(machine, id));
  try {
    return await spawnRoot(argv, { cwd: machine.mioHome, env, stdio: ['ignore', 'ignore', 'ignore', lifeline] });
  } finally {
    if (lifeline !== undefined) closeSync(lifeline);
  }
}

export function posixControl(machine: Machine, table: ProcessTable): ProcessControl {
  const isLinux = machine.platform === 'linux';

  async function untilDrained({ pid, identity }: ProcessInfo): Promise<void> {
    const deadline = performance.now() + RELAY_DRAIN_MS;
    while ((await table.identityOf(pid)) === identity && performance.now() < deadline) await sleep(2);
  }

  /** A spared daemon may still write to the job's output, and would meet a broken pipe. A relay ends with its last writer. */
  async function relaysToKeep(tree: Tree): Promise<ProcessInfo[]> {
    const all = isLinux ? await table.all() : [];
    if (sparedBy(tree, all).length === 0) return [];
    return membersOf(tree, all).filter(({ pid }) => isRelay(pid));
  }

  /** A signal cuts a write to a terminal short, and unbuffered Python drops the rest. With its relay held, the job just waits. */
  const heldFor = (root: number) => (isLinux && terminalRelayUnder(root)) || -root;

  return {
    spawn: (spec, stdin = 'ignore') => (spec.tty ? spawnInTerminal(machine, spec) : spawnPlain(machine, spec, stdin)),

    type: ({ id, tty }, keys) => (tty ? typeThroughKeeper : writeToInput)(jobFiles(machine, id), keys),

    reading: ({ pid }) => (isLinux && pid !== null ? readingUnder(pid) : 'perhaps'),

    async findRoot(tag, pid) {
      const spawned = pid === null ? undefined : await table.one(pid);
      // macOS can hide a process's environment, and has no pid namespaces.
      if (spawned?.group === pid && (spawned.tag === tag || !isLinux)) return spawned;
      return (await table.all()).find((info) => info.pid === info.group && info.tag === tag);
    },

    identityOf: async (pid) => (isLinux && (await table.identityOf(pid))) || null,

    isRunning: async ({ pid, identity }) =>
      isLinux && identity !== null ? (await table.identityOf(pid)) === identity : sendSignal(pid, 0),

    async isRootAlive({ tag, pid, identity }, wasProven) {
      // The pid may be another namespace's.
      if (holdsLifeline(jobFiles(machine, tag))) return true;
      return pid !== null && (wasProven && !isLinux ? sendSignal(pid, 0) : (await table.identityOf(pid)) === identity);
    },

    async members(tree) {
      const all = membersOf(tree, await table.all()).filter(({ pid }) => pid !== tree.pid);
      const relays = isLinux ? all.filter(({ pid }) => isRelay(pid)) : [];
      // The job's last lines may still be on their way.
      if (relays.length === all.length) await Promise.all(relays.map(untilDrained));
      return all.filter((info) => !relays.includes(info));
    },

    async hold(tree) {
      // The group is held before the slow listing, during which a flood would go on.
      const isProven = tree.pid !== null && (await table.identityOf(tree.pid)) === tree.identity;
      const releases: (() => void)[] = [];
      async function suspend(targets: number[]): Promise<void> {
        if (targets.length === 0) return;
        const guard = spawn('/bin/sh', ['-c', GUARD, 'mio-guard', ...targets.map(String)], {
          stdio: ['pipe', 'ignore', 'ignore'],
          detached: true,
        });
        await once(guard, 'spawn');
        guard.stdin.on('error', () => {});
        for (const target of targets) sendSignal(target, 'SIGSTOP');
        releases.push(() => {
          for (const target of targets) sendSignal(target, 'SIGCONT');
          guard.stdin.end('\n');
        });
      }
      const release = () => releases.forEach((resume) => void resume());
      try {
        if (isProven) await suspend([heldFor(tree.pid as number)]);
        if (!isProven || !isRelayed(jobFiles(machine, tree.tag))) {
          const rest = membersOf(tree, await table.all()).filter(({ group }) => !isProven || group !== tree.pid);
          await suspend(rest.map(({ pid }) => pid));
        }
      } catch (error) {
        release();
        throw error;
      }
      await sleep(HOLD_SETTLE_MS);
      return release;
    },

    guardSpools: (onError) => startSpoolGuard(machine, onError),

    async stop(tree, options) {
      const relays = await relaysToKeep(tree);
      const survivors = await stopTree(table, { ...tree, exempt: relays.map(({ pid }) => pid) }, options);
      await Promise.all(relays.map(untilDrained));
      const files = jobFiles(machine, tree.tag);
      if (survivors.length === 0 && !readEnding(files) && holdsLifeline(files))
        throw new MioError('conflict', OUT_OF_REACH);
      return survivors;
    },

    spared: async (tree) => sparedBy(tree, await table.all()),

    async ports(trees) {
      const all = await table.all();
      const pids = trees.map((tree) => membersOf(tree, all).map(({ pid }) => pid));
      const listeners = isLinux ? procListeners(pids.flat()) : await lsofListeners(runTool, pids.flat());
      return pids.map((own) => portsOf(own, listeners));
    },
  };
}
