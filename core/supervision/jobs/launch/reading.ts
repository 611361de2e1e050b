import { readlinkSync } from 'node:fs';
import { readProc } from '../../processes/table.ts';

const MOST_PROCESSES = 50;

/** Where the kernel keeps a process that waits in `read` on a pipe. */
const READING = /pipe_(?:read|wait)/;

function standardInput(pid: number): string | undefined {
  try {
    return readlinkSync(`/proc/${pid}/fd/0`);
  } catch {
    return undefined;
  }
}

/** Linux only. Whether a process under `root` is blocked on the input that it shares with the root. */
export function isBlockedOnInput(root: number): boolean {
  const input = standardInput(root);
  const pids = [root];
  for (const pid of pids) {
    const children = readProc(`${pid}/task/${pid}/children`).split(' ').filter(Boolean).map(Number);
    if (pids.length < MOST_PROCESSES) pids.push(...children);
    // One with children is more likely to be reading from them.
    if (children.length === 0 && READING.test(readProc(`${pid}/wchan`)) && standardInput(pid) === input) return true;
  }
  return false;
}
