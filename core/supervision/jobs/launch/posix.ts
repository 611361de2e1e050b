import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Machine } from '../../../base/system/machine.ts';
import { type ProcessTable, runTool } from '../../processes/table.ts';
import { membersOf, sendSignal, stopTree } from '../../processes/tree.ts';
import { jobFiles } from '../files.ts';
import type { ProcessControl } from './control.ts';
import { lsofListeners, portsOf, procListeners } from './ports.ts';
import { startSpoolGuard } from './spool-guard.ts';
import { wrapperCommand } from './wrapper.ts';

/** Lets a write that was under way finish. */
const HOLD_SETTLE_MS = 2;

/** Continues the processes if its input ends without a line, which means that the runtime died while holding them. */
const GUARD = 'read _ || kill -s CONT -- "$@"';

export function posixControl(machine: Machine, table: ProcessTable): ProcessControl {
  const isLinux = machine.platform === 'linux';
  return {
    async spawn(spec, stdin) {
      const files = jobFiles(machine, spec.id);
      const outputs = [openSync(files.spool, 'a'), openSync(files.exit, 'a')];
      try {
        const child = spawn(...wrapperCommand(machine.platform, spec), {
          cwd: spec.cwd,
          env: spec.env,
          stdio: [stdin, ...outputs],
          detached: true,
        });
        await once(child, 'spawn');
        child.unref();
        return child.pid as number;
      } finally {
        outputs.forEach(closeSync);
      }
    },

    async findRoot(tag, pid) {
      const leaders = (await table.all()).filter((info) => info.pid === info.group);
      const tagged = leaders.filter((info) => info.tag === tag);
      // macOS can hide a process's environment, and has no pid namespaces.
      return (isLinux ? tagged : leaders).find((info) => info.pid === pid) ?? tagged[0];
    },

    identityOf: async (pid) => (isLinux && (await table.identityOf(pid))) || null,

    isRunning: async ({ pid, identity }) =>
      isLinux && identity !== null ? (await table.identityOf(pid)) === identity : sendSignal(pid, 0),

    isRootAlive: async ({ pid, identity }, wasProven) =>
      pid !== null && (wasProven && !isLinux ? sendSignal(pid, 0) : (await table.identityOf(pid)) === identity),

    members: async (tree) => membersOf(tree, await table.all()).filter(({ pid }) => pid !== tree.pid),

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
        if (isProven) await suspend([-(tree.pid as number)]);
        const rest = membersOf(tree, await table.all()).filter(({ group }) => !isProven || group !== tree.pid);
        await suspend(rest.map(({ pid }) => pid));
      } catch (error) {
        release();
        throw error;
      }
      await sleep(HOLD_SETTLE_MS);
      return release;
    },

    guardSpools: (onError) => startSpoolGuard(machine, onError),

    stop: (tree, options) => stopTree(table, tree, options),

    async ports(trees) {
      const all = await table.all();
      const pids = trees.map((tree) => membersOf(tree, all).map(({ pid }) => pid));
      const listeners = isLinux ? procListeners(pids.flat()) : await lsofListeners(runTool, pids.flat());
      return pids.map((own) => portsOf(own, listeners));
    },
  };
}
