// On a full disk SQLite can neither open a database nor delete from it. Giving up this file makes room for both.
import { randomBytes } from 'node:crypto';
import { rmSync, statfsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Machine } from '../system/machine.ts';

const BALLAST_BYTES = 2 * 1024 * 1024;

/** With less free, the trouble that used up the ballast is not over. */
const FREE_BYTES_NEEDED = 8 * BALLAST_BYTES;

const ballastPath = (machine: Machine) => join(machine.mioHome, 'ballast');
const ballastSize = (machine: Machine) => statSync(ballastPath(machine), { throwIfNoEntry: false })?.size ?? 0;

/** Never throws: Mio works without it. */
export function keepBallast(machine: Machine): void {
  try {
    if (ballastSize(machine) >= BALLAST_BYTES) return;
    const { bavail, bsize } = statfsSync(machine.mioHome);
    if (bavail * bsize < FREE_BYTES_NEEDED) return;
    // Zeros would take no room on a file system that compresses.
    writeFileSync(ballastPath(machine), randomBytes(BALLAST_BYTES), { mode: 0o600 });
  } catch {
    // The next opening tries again.
  }
}

/** Says whether that made any room. Never throws. */
export function dropBallast(machine: Machine): boolean {
  try {
    rmSync(ballastPath(machine));
    return true;
  } catch {
    return false;
  }
}
