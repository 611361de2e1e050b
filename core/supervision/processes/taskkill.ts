import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Env } from '../../base/system/machine.ts';
import { windowsTool } from '../../base/system/windows.ts';
import { sendSignal } from './tree.ts';

/** Windows only. The root must be alive, and proven to be Mio's. */
export async function killWindowsTree(env: Env, pid: number): Promise<void> {
  try {
    // The runtime has no console, so without `windowsHide` one would flash at each stop.
    await promisify(execFile)(windowsTool(env, 'taskkill'), ['/pid', `${pid}`, '/T', '/F'], { windowsHide: true });
  } catch {
    // Ending a keeper still ends its own child.
    sendSignal(pid, 'SIGTERM');
  }
}
