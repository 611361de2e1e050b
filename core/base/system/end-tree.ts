import { type ChildProcess, execFile } from 'node:child_process';
import treeKill from 'tree-kill';
import { findProgram } from './programs.ts';
import { windowsTool } from './windows.ts';

/** Ends a short-lived helper and all that it started. Jobs have a stop of their own, which proves identity. */
export async function endTree(child: ChildProcess): Promise<void> {
  const { pid } = child;
  // Once it has been reaped, its number may be another process's.
  if (pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  const { platform, env } = process;
  await new Promise((done) => {
    // tree-kill would start taskkill through a visible cmd.exe, which looks for it in the working folder first.
    if (platform === 'win32')
      execFile(windowsTool(env, 'taskkill'), ['/pid', `${pid}`, '/T', '/F'], { windowsHide: true }, done);
    // It crashes without the program that lists processes for it, as in a slim container.
    else if (findProgram(platform === 'darwin' ? 'pgrep' : 'ps', env)) treeKill(pid, 'SIGKILL', done);
    else done(undefined);
  });
  child.kill('SIGKILL');
}

/** Ends a helper's tree when `signal` aborts. */
export function endTreeOn(signal: AbortSignal, child: ChildProcess): void {
  const end = () => endTree(child);
  if (signal.aborted) end();
  signal.addEventListener('abort', end);
  child.once('close', () => signal.removeEventListener('abort', end));
}
