import { createReadStream, existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Mio } from '../../base/store/mio.ts';
import { databasePath } from '../../base/store/open.ts';
import { privateFolder } from '../../base/system/home.ts';
import type { Machine } from '../../base/system/machine.ts';
import type { Tombstone } from '../../base/tombstones/tombstones.ts';
import { codeOf, MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';

const ENDINGS = ['-shm', '-wal', ''];

/** With more, looking for each would take minutes, and one of them is all but sure to be there. */
const MAX_IDS_SOUGHT = 200;
const LONGEST_ID = 200;

/** Moves the closed database to `MIO_HOME/damaged`, and returns its new path. */
export function setAside(machine: Machine): string {
  const path = databasePath(machine);
  const damaged = join(privateFolder(machine, 'damaged'), `mio-${machine.now()}.db`);
  try {
    for (const ending of ENDINGS) {
      if (existsSync(path + ending)) renameSync(path + ending, damaged + ending);
    }
  } catch (cause) {
    if (machine.platform !== 'win32' || !/^(EBUSY|EPERM)$/.test(codeOf(cause) ?? '')) throw cause;
    const message = say('Another program has the database open. Close your agents, then run "mio restore" again.');
    throw new MioError('conflict', message, { cause });
  }
  return damaged;
}

async function holdsAny(path: string, ids: string[]): Promise<boolean> {
  if (ids.length > MAX_IDS_SOUGHT) return true;
  let seen: Buffer = Buffer.alloc(0);
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 })) {
    seen = Buffer.concat([seen.subarray(-LONGEST_ID), chunk]);
    if (ids.some((id) => seen.includes(id))) return true;
  }
  return false;
}

/** Nothing can be erased from a damaged database, so one that holds a forgotten id goes whole. */
export async function deleteDamagedHolding({ machine, log }: Mio, tombstones: readonly Tombstone[]): Promise<void> {
  const folder = join(machine.mioHome, 'damaged');
  if (!existsSync(folder)) return;
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    const setAsideAt = Number(/^mio-(\d+)\.db(?:-wal)?$/.exec(name)?.[1]);
    const ids = tombstones.filter(({ id, at }) => at >= setAsideAt && id !== 'turns').map(({ id }) => id);
    if (ids.length === 0 || !existsSync(path) || !(await holdsAny(path, ids))) continue;
    log.info(`Deleting the damaged database ${path}, which holds a forgotten record`);
    for (const ending of ENDINGS) rmSync(path.replace(/-wal$/, '') + ending, { force: true });
  }
}
