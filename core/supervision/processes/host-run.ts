import { execFileSync } from 'node:child_process';
import { readFileSync, readlinkSync } from 'node:fs';
import type { HostRun } from '../../agents/hooks/protocol.ts';
import type { Machine } from '../../base/system/machine.ts';
import { windowsTool } from '../../base/system/windows.ts';
import { processReader, programsAbove } from './host-process.ts';

const UNSEEN: HostRun = { words: [], hasTerminal: false };

const ask = (program: string, words: string[]) =>
  execFileSync(program, words, {
    encoding: 'utf8',
    timeout: 5000,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });

function runOf({ platform, env }: Machine, pid: number): HostRun {
  if (platform === 'linux') {
    const [input = '', output] = [0, 1].map((descriptor) => readlinkSync(`/proc/${pid}/fd/${descriptor}`));
    // The output of one of Mio's jobs is a pseudo-terminal too, but another than its input.
    const hasTerminal = input === output && /^\/dev\/(pts|tty)/.test(input);
    return { words: readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0'), hasTerminal };
  }
  if (platform !== 'win32')
    return {
      ...UNSEEN,
      words: ask('/bin/ps', ['-ww', '-o', 'args=', '-p', `${pid}`])
        .trim()
        .split(' '),
    };
  const query = `(Get-CimInstance Win32_Process -Filter 'ProcessId=${pid}').CommandLine`;
  const line = ask(windowsTool(env, 'powershell'), ['-NoProfile', '-NonInteractive', '-Command', query]);
  const words = line.match(/"(?:\\.|[^"\\])*"|\S+/g) ?? [];
  return { ...UNSEEN, words: words.map((word) => word.replace(/^"|"$/g, '')) };
}

/**
 * How the host that started this hook was run. Undefined when the process that `namedPid` names only stands further up:
 * another program then runs the host's hooks, and has inherited its variables.
 */
export function hostRun(machine: Machine, namedPid: string | undefined): (HostRun & { pid: number }) | undefined {
  const [nearest, ...further] = programsAbove(processReader(machine.platform), process.ppid);
  const pid = Number.parseInt(namedPid ?? '', 10) || (nearest ?? process.ppid);
  if (further.includes(pid)) return undefined;
  try {
    return { ...runOf(machine, pid), pid };
  } catch {
    return { ...UNSEEN, pid };
  }
}
