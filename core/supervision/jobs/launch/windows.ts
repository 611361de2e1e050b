import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Machine, nodeModeEnv, programPath } from '../../../base/system/machine.ts';
import { windowsTool } from '../../../base/system/windows.ts';
import { processExists } from '../../processes/host-process.ts';
import type { RunTool } from '../../processes/table.ts';
import { killWindowsTree } from '../../processes/taskkill.ts';
import { sendSignal } from '../../processes/tree.ts';
import { jobFiles, readCommandPid } from '../files.ts';
import type { ProcessControl } from './control.ts';
import { keeperExecutable } from './keeper-home.ts';
import { askKeeperAt, callKeeper, type KeeperRequest, keeperAddress, typeThroughKeeper } from './keeper-link.ts';
import { netstatListeners, portsOf } from './ports.ts';

const STOP_CHECKS = 50;
const LIST_PARENTS = 'Get-CimInstance Win32_Process | ForEach-Object { "$($_.ProcessId) $($_.ParentProcessId)" }';

/** The keeper does the stopping, and taskkill where it cannot. PowerShell is asked for nothing but the ports of grandchildren. */
export function windowsControl(machine: Machine, run: RunTool): ProcessControl {
  const call = (tag: string, request: 'pid' | 'hold') =>
    callKeeper(keeperAddress(jobFiles(machine, tag).folder, tag), request);

  const ask = (tag: string, request: KeeperRequest) =>
    askKeeperAt(keeperAddress(jobFiles(machine, tag).folder, tag), request);

  async function keeperPid(tag: string): Promise<number | undefined> {
    const link = await call(tag, 'pid');
    link?.close();
    return link?.pid;
  }

  return {
    async spawn(spec, stdin) {
      const takesInput = stdin === 'open' || spec.tty === true;
      const words = [
        programPath(machine, 'keeper.worker'),
        JSON.stringify({ ...jobFiles(machine, spec.id), takesInput }),
      ];
      const keeper = spawn(await keeperExecutable(machine), words, {
        cwd: machine.mioHome,
        // The job's NODE_OPTIONS are meant for the job.
        env: {
          SYSTEMROOT: process.env.SYSTEMROOT,
          COMSPEC: process.env.COMSPEC,
          PATHEXT: process.env.PATHEXT,
          ...nodeModeEnv(machine),
        },
        stdio: [stdin === 'inherit' && !takesInput ? 'inherit' : 'ignore', 'ignore', 'ignore'],
        detached: true,
        windowsHide: true,
      });
      await once(keeper, 'spawn');
      keeper.unref();
      return keeper.pid as number;
    },

    type: ({ id }, keys) => typeThroughKeeper(jobFiles(machine, id), keys),

    reading: () => 'perhaps',

    async findRoot(tag) {
      const pid = await keeperPid(tag);
      return pid ? { pid, identity: 'keeper' } : undefined;
    },

    identityOf: async () => null,

    // A sidecar in an elevated terminal may not be signalled, and is running all the same.
    isRunning: async ({ pid }) => processExists(pid),

    isRootAlive: async ({ tag, pid }, wasProven) =>
      pid !== null && (wasProven ? sendSignal(pid, 0) : (await keeperPid(tag)) === pid),

    // A keeper that outlives its command stands for whatever the command left running.
    async members({ tag }) {
      const pid = await keeperPid(tag);
      return pid ? [{ pid, parent: 0, group: 0, session: null, identity: 'keeper', tag }] : [];
    },

    hold: async ({ tag }) => (await call(tag, 'hold'))?.close ?? (() => {}),

    // Each keeper caps its own.
    guardSpools: () => () => {},

    async stop({ tag }, options) {
      const pid = await keeperPid(tag);
      if (!pid) return [];
      const canStop = (await ask(tag, { daemons: true }))?.daemons !== undefined;
      if (canStop) await ask(tag, { stop: options });
      else if (await keeperPid(tag)) await killWindowsTree(machine.env, pid);
      for (let check = 0; check < STOP_CHECKS; check++) {
        if (!(await keeperPid(tag))) return [];
        await sleep(100);
      }
      return [pid];
    },

    spared: async ({ tag }) => (await ask(tag, { daemons: true }))?.daemons ?? [],

    async ports(trees) {
      const [listeners, listing] = await Promise.all([
        netstatListeners(machine.env, run),
        run(windowsTool(machine.env, 'powershell'), ['-NoProfile', '-NonInteractive', '-Command', LIST_PARENTS]).catch(
          () => '',
        ),
      ]);
      const children = Map.groupBy(listing.matchAll(/^(\d+) (\d+)/gm), ([, , parent]) => Number(parent));
      return trees.map(({ tag }) => {
        const pids = new Set([readCommandPid(jobFiles(machine, tag)) ?? -1]);
        for (const pid of pids) for (const [, child] of children.get(pid) ?? []) pids.add(Number(child));
        return portsOf([...pids], listeners);
      });
    },
  };
}
