// What Linux tells of the processes under a plain job: which relays its output, and whether one reads its input.
import { readlinkSync } from 'node:fs';
import { readProc } from '../../../base/system/namespaces.ts';
import type { Reading } from './control.ts';
import { RELAY_VARIABLE } from './wrapper.ts';

const MOST_PROCESSES = 50;

/** Where the kernel keeps a process that waits in `read` on a pipe, and one that waits for a child or a timer. */
const READING = /pipe_(?:read|wait)/;
const WAITING_ELSEWHERE = /do_wait|nanosleep/;

export const isRelay = (pid: number): boolean => readProc(`${pid}/environ`).includes(`${RELAY_VARIABLE}=`);

function standardInput(pid: number): string | undefined {
  try {
    return readlinkSync(`/proc/${pid}/fd/0`);
  } catch {
    return undefined;
  }
}

const childrenOf = (pid: number) => readProc(`${pid}/task/${pid}/children`).split(' ').filter(Boolean).map(Number);

/** Undefined unless the job writes to a masked pseudo-terminal. */
export function terminalRelayUnder(root: number): number | undefined {
  return childrenOf(root).find((pid) => isRelay(pid) && standardInput(pid)?.endsWith('/ptmx'));
}

function readingOf(pid: number, input: string | undefined): Reading {
  const place = readProc(`${pid}/wchan`);
  if (WAITING_ELSEWHERE.test(place) || /\) [RD] /.test(readProc(`${pid}/stat`))) return 'no';
  // One with children is more likely to be reading from them.
  return READING.test(place) && childrenOf(pid).length === 0 && standardInput(pid) === input ? 'blocked' : 'perhaps';
}

/** A plain job's root shares its input with the command. */
export function readingUnder(root: number): Reading {
  const pids = childrenOf(root).filter((pid) => !isRelay(pid));
  for (const pid of pids) if (pids.length < MOST_PROCESSES) pids.push(...childrenOf(pid));
  const input = standardInput(root);
  const readings = pids.map((pid) => readingOf(pid, input));
  if (readings.includes('blocked')) return 'blocked';
  return readings.length === 0 || readings.includes('perhaps') ? 'perhaps' : 'no';
}
