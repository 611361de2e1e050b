import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { codeOf } from '../../contract/errors.ts';

export interface ProcessEntry {
  parent: number;
  command: string;
}

export type ReadProcess = (pid: number) => ProcessEntry | undefined;

const MAX_DEPTH = 32;

/** What stands between a host and Mio: the shell of a hook's command, the launcher, or Mio relaunching itself. */
const GO_BETWEEN = /^(\S*\/)?-?((ba|da|z|k|a|fi|c|tc)?sh|busybox|env|pwsh|nu)( |$)|\/(mio|appimage)\.cjs( |$)/;

function readProc(pid: number): ProcessEntry {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const parent = Number(stat.slice(stat.lastIndexOf(')')).split(' ')[2]);
  return { parent, command: readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ') };
}

function askPs(pid: number): ProcessEntry {
  const line = execFileSync('/bin/ps', ['-o', 'ppid=,args=', '-p', `${pid}`], {
    encoding: 'utf8',
    timeout: 300,
  }).trim();
  return { parent: Number.parseInt(line, 10), command: line.replace(/^\d+\s+/, '') };
}

/** Windows has no way to ask that is quick enough for a hook, so no process is known there. */
export function processReader(platform: NodeJS.Platform): ReadProcess {
  return (pid) => {
    try {
      return platform === 'win32' ? undefined : platform === 'linux' ? readProc(pid) : askPs(pid);
    } catch {
      return undefined;
    }
  };
}

/** `pid` and the processes above it, nearest first, without shells and launchers. */
export function* programsAbove(read: ReadProcess, pid: number): Generator<number> {
  for (let depth = 0, current = pid; depth < MAX_DEPTH && current > 1; depth++) {
    const entry = read(current);
    if (!entry) return;
    if (!GO_BETWEEN.test(entry.command)) yield current;
    current = entry.parent;
  }
}

/** The host that started this hook or sidecar. */
export function hostProcess(platform: NodeJS.Platform, startedBy = process.ppid): number | undefined {
  const [nearest] = programsAbove(processReader(platform), startedBy);
  return nearest;
}

export function processExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
