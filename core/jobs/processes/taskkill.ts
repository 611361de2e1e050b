import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import treeKill from 'tree-kill';
import { codeOf } from '../../contract/errors.ts';
import type { Env } from '../../system/machine.ts';
import { windowsTool } from '../../system/windows.ts';
import { sendSignal } from './tree.ts';

/** Windows only. The root must be alive, and proven to be Mio's. */
export async function killWindowsTree(env: Env, pid: number): Promise<void> {
  try {
    // The runtime has no console, and tree-kill, which does not hide its taskkill, would flash one at each stop.
    await promisify(execFile)(windowsTool(env, 'taskkill'), ['/pid', `${pid}`, '/T', '/F'], { windowsHide: true });
  } catch (error) {
    // Where taskkill is not in its usual place, tree-kill looks on the PATH.
    const failure = codeOf(error) === 'ENOENT' ? await new Promise((resolve) => treeKill(pid, resolve)) : error;
    // Ending a keeper still ends its own child.
    if (failure) sendSignal(pid, 'SIGTERM');
  }
}
