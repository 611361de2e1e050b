// Whether a job's root lives, asked without the runtime and without seeing its process.
import { closeSync, constants, openSync, statSync } from 'node:fs';
import { uptime } from 'node:os';
import type { Machine } from '../../base/system/machine.ts';
import { codeOf } from '../../contract/errors.ts';
import { processExists } from '../processes/host-process.ts';
import { type JobFiles, jobFiles, readEnding } from './files.ts';
import type { JobRow } from './rows.ts';

/** The time of the boot is reckoned from a clock that may have been set since. */
const BOOT_SLACK_MS = 60_000;

/** A FIFO opens for writing only while it has a reader, in whichever container. Undefined when the job has none. */
export function holdsLifeline({ lifeline }: JobFiles): boolean | undefined {
  try {
    closeSync(openSync(lifeline, constants.O_WRONLY | constants.O_NONBLOCK));
    return true;
  } catch (error) {
    return codeOf(error) === 'ENXIO' ? false : undefined;
  }
}

/** For a row that says `running`, which it goes on saying while no runtime looks. Quick enough for a hook. */
export function hasEndedUnseen(machine: Machine, row: Pick<JobRow, 'id' | 'pid' | 'root_pid' | 'restart_at'>): boolean {
  if (row.pid === null || row.restart_at !== null) return false;
  const files = jobFiles(machine, row.id);
  if (readEnding(files)) return true;
  const isHeld = holdsLifeline(files);
  if (isHeld !== undefined) return !isHeld;
  const startedAt = statSync(files.exit, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
  return startedAt < Date.now() - uptime() * 1000 - BOOT_SLACK_MS || !processExists(row.root_pid ?? row.pid);
}
