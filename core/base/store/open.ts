import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { codeOf } from '../../contract/errors.ts';
import { privateFolder } from '../system/home.ts';
import type { Machine } from '../system/machine.ts';
import { backUpBeforeMigrating } from './backups.ts';
import { dropBallast, keepBallast } from './ballast.ts';
import { explainStoreError } from './failures.ts';
import { type Migration, migrate } from './migrate.ts';
import { MIGRATIONS } from './migrations/index.ts';
import { Store } from './store.ts';

export interface OpenOptions {
  /** How long to wait for another writer. */
  busyTimeoutMs?: number;
  migrations?: readonly Migration[];
  /** A backup to open instead of `mio.db`. It stays one file, and is migrated with no further backup. */
  copy?: string;
  /** Called in the one process that has migrated an older `mio.db`. */
  onUpgraded?(machine: Machine): void;
}

export function databasePath(machine: Machine): string {
  return join(machine.mioHome, 'mio.db');
}

export function openStore(machine: Machine, options: OpenOptions = {}): Store {
  try {
    const store = connect(machine, options);
    keepBallast(machine);
    return store;
  } catch (error) {
    if (codeOf(error) === 'disk_full' && dropBallast(machine)) return connect(machine, options);
    throw error;
  }
}

function connect(machine: Machine, options: OpenOptions): Store {
  const { busyTimeoutMs = 20_000, migrations = MIGRATIONS, copy } = options;
  privateFolder(machine);
  const path = copy ?? databasePath(machine);
  let db: Database.Database | undefined;
  try {
    // SQLite gives its WAL and index files the mode of this one.
    if (!existsSync(path)) writeFileSync(path, '', { mode: 0o600, flag: 'a' });
    db = new Database(path, { timeout: busyTimeoutMs });
    if (copy) db.pragma('journal_mode = DELETE');
    else enableWal(db, busyTimeoutMs);
    db.pragma('synchronous = NORMAL');
    // On macOS a plain sync leaves a checkpoint in the drive's cache, while the log is already being overwritten.
    db.pragma('checkpoint_fullfsync = ON');
    db.pragma('foreign_keys = ON');
    // Forgetting must leave no copy, including those that earlier edits freed.
    db.pragma('secure_delete = ON');
    db.pragma('journal_size_limit = 16777216');
    // A checkpoint takes tens of milliseconds. The observer's comes sooner, which spares an agent's call.
    db.pragma('wal_autocheckpoint = 4000');
    const isUpgraded = migrate(db, migrations, (version) => copy || backUpBeforeMigrating(path, version, machine));
    if (isUpgraded) options.onUpgraded?.(machine);
    return new Store(db, migrations.length);
  } catch (error) {
    db?.close();
    throw explainStoreError(error, machine);
  }
}

/** This pragma ignores the busy timeout, so processes that open a new store together have to retry. */
function enableWal(db: Database.Database, timeoutMs: number): void {
  const deadline = process.uptime() + timeoutMs / 1000;
  for (;;) {
    try {
      db.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      if (!codeOf(error)?.startsWith('SQLITE_BUSY') || process.uptime() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 20);
    }
  }
}
