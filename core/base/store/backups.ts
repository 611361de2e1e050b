import { readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import type { Backup } from '../../contract/data.ts';
import { renameDurably } from '../system/durable.ts';
import { privateFolder } from '../system/home.ts';
import { newId } from '../system/ids.ts';
import type { Machine } from '../system/machine.ts';
import { isoTime } from '../system/text.ts';
import { isAhead } from '../system/time.ts';

const ABANDONED_AFTER_MS = 600_000;
const BACKUP_NAME = /^mio-(\d{4}-\d\d-\d\d)T(\d\d)(\d\d)(\d\d\.\d{3})Z-([\w-]+)\.db$/;

export function newBackupPath(machine: Machine, reason: string): string {
  return join(privateFolder(machine, 'backups'), `mio-${isoTime(machine.now()).replaceAll(':', '')}-${reason}.db`);
}

/** For a file that is needed only while some work lasts. If that is killed, `removeAbandonedCopies` finds it. */
export function scratchPath(machine: Machine, purpose: string): string {
  return join(privateFolder(machine, 'backups'), `${newId(purpose)}.partial`);
}

export function isMisdated(machine: Machine, { reason, createdAt }: Backup): boolean {
  return reason === 'misdated' || isAhead(Date.parse(createdAt), machine.now());
}

/** Otherwise a daily backup stamped in the future would be the newest when its day comes. */
export function markMisdated({ path }: Backup): void {
  renameSync(path, path.replace(/daily\.db$/, 'misdated.db'));
}

/**
 * Newest first, and last those stamped by a clock that ran ahead, whose age is unknown. The time is in the name, since
 * forgetting rewrites the files.
 */
export function listBackups(machine: Machine): Backup[] {
  const folder = privateFolder(machine, 'backups');
  const rank = (backup: Backup) => Number(isMisdated(machine, backup));
  return readdirSync(folder)
    .sort()
    .reverse()
    .flatMap((name) => {
      const [, day, hour, minute, second, reason] = BACKUP_NAME.exec(name) ?? [];
      const path = join(folder, name);
      const file = reason && statSync(path, { throwIfNoEntry: false });
      return file ? [{ path, reason, createdAt: `${day}T${hour}:${minute}:${second}Z`, bytes: file.size }] : [];
    })
    .sort((a, b) => rank(a) - rank(b));
}

/** A second connection copies, as VACUUM cannot run inside the transaction that keeps other writers out. */
export function backUpBeforeMigrating(path: string, version: number, machine: Machine): void {
  // Under a backup's name, a copy cut short would be the one that a restore picks.
  const partial = scratchPath(machine, 'migrating');
  const reader = new Database(path, { readonly: true });
  try {
    writeFileSync(partial, '', { mode: 0o600 });
    reader.prepare('VACUUM INTO ?').run(partial);
    renameDurably(partial, newBackupPath(machine, `before-format-${version + 1}`));
  } finally {
    reader.close();
    rmSync(partial, { force: true });
  }
}

/** Copies that a killed process left half made. They take room, and forgetting does not look inside them. */
export function removeAbandonedCopies(machine: Machine): void {
  const folder = privateFolder(machine, 'backups');
  for (const name of readdirSync(folder).filter((name) => name.includes('.partial'))) {
    const changedAt = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (machine.now() - changedAt > ABANDONED_AFTER_MS) rmSync(join(folder, name), { force: true });
  }
}
