import { chmodSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import type { Backup } from '../contract/data.ts';
import { privateFolder } from '../system/home.ts';
import type { Machine } from '../system/machine.ts';
import { isoTime } from '../system/text.ts';

const BACKUP_NAME = /^mio-(\d{4}-\d\d-\d\d)T(\d\d)(\d\d)(\d\d\.\d{3})Z-([\w-]+)\.db$/;

export function newBackupPath(machine: Machine, reason: string): string {
  return join(privateFolder(machine, 'backups'), `mio-${isoTime(machine.now()).replaceAll(':', '')}-${reason}.db`);
}

/** Newest first. The time is in the name, since forgetting rewrites the files. */
export function listBackups(machine: Machine): Backup[] {
  const folder = privateFolder(machine, 'backups');
  return readdirSync(folder)
    .sort()
    .reverse()
    .flatMap((name) => {
      const [, day, hour, minute, second, reason] = BACKUP_NAME.exec(name) ?? [];
      const path = join(folder, name);
      return reason
        ? [{ path, reason, createdAt: `${day}T${hour}:${minute}:${second}Z`, bytes: statSync(path).size }]
        : [];
    });
}

/** A second connection copies, as VACUUM cannot run inside the transaction that keeps other writers out. */
export function backUpBeforeMigrating(path: string, version: number, machine: Machine): void {
  const reader = new Database(path, { readonly: true });
  try {
    const target = newBackupPath(machine, `before-format-${version + 1}`);
    reader.prepare('VACUUM INTO ?').run(target);
    chmodSync(target, 0o600);
  } finally {
    reader.close();
  }
}
