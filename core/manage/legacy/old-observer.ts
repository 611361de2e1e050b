import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { readTextIfPresent } from '../../base/system/home.ts';
import type { Machine } from '../../base/system/machine.ts';
import { windowsTool } from '../../base/system/windows.ts';

/** How the old tool started its daemon, from its package or from its source tree. */
const OBSERVER_COMMAND = /\bnode(js|\.exe)?"? .*[\\/](mio-agent-runtime|mio-cli)[\\/]bin[\\/]mio\.js"? observe$/i;

export function isOldObserverCommand(commandLine: string): boolean {
  return OBSERVER_COMMAND.test(commandLine.trim());
}

async function commandLineOf({ platform, env }: Machine, pid: number): Promise<string> {
  if (platform === 'linux') return (await readFile(`/proc/${pid}/cmdline`, 'utf8')).replaceAll('\0', ' ');
  const query = `(Get-CimInstance Win32_Process -Filter 'ProcessId=${pid}').CommandLine`;
  const [program, words] =
    platform === 'win32'
      ? [windowsTool(env, 'powershell'), ['-NoProfile', '-NonInteractive', '-Command', query]]
      : ['/bin/ps', ['-ww', '-o', 'command=', '-p', `${pid}`]];
  return (await promisify(execFile)(program, words, { timeout: 10_000, windowsHide: true })).stdout;
}

export const observerPidFile = (machine: Machine): string => join(machine.mioHome, 'observe.pid');

/** The pid file outlives its process and the number gets reused, so only the command line is proof. */
export async function oldObserverPid(machine: Machine): Promise<number | undefined> {
  const text = readTextIfPresent(observerPidFile(machine))?.trim() ?? '';
  if (!/^[1-9]\d{0,9}$/.test(text)) return undefined;
  const commandLine = await commandLineOf(machine, Number(text)).catch(() => '');
  return isOldObserverCommand(commandLine) ? Number(text) : undefined;
}
