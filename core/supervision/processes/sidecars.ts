// A host that reads its prompts from a stream closes its MCP servers when that ends, and then waits for its hooks.
// So a waiting hook learns of the end from the sidecar's going.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { privateFolder, readTextIfPresent } from '../../base/system/home.ts';
import type { Machine } from '../../base/system/machine.ts';
import { hostProcess, processExists } from './host-process.ts';
import { parentOf } from './job-object.ts';
import { win32 } from './win32.ts';

const markerOf = (machine: Machine, hostPid: number) => join(privateFolder(machine, 'run', 'sidecars'), `${hostPid}`);

/** On Windows, an MCP entry that goes through the launcher says so. */
function aboveCmd(machine: Machine): number | undefined {
  const system = machine.env.MIO_THROUGH_CMD ? win32(machine) : undefined;
  return system && parentOf(system, process.ppid);
}

/** Marks this process as its host's sidecar, until it exits. */
export function announceSidecar(machine: Machine): void {
  const marker = markerOf(machine, hostProcess(machine.platform) ?? aboveCmd(machine) ?? process.ppid);
  writeFileSync(marker, `${process.pid}`);
  process.once('exit', () => readTextIfPresent(marker) === `${process.pid}` && rmSync(marker, { force: true }));
}

export function hasSidecar(machine: Machine, hostPid: number): boolean {
  const pid = Number(readTextIfPresent(markerOf(machine, hostPid)));
  return pid > 0 && processExists(pid);
}
