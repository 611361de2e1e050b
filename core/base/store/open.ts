import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { codeOf } from '../../contract/errors.ts';
import { privateFolder } from '../system/home.ts';
import type { Machine } from '../system/machine.ts';
import { statOf } from '../system/stat.ts';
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

const LONG_LOG_BYTES = 2 ** 20;

const PRAGMAS = `
  PRAGMA synchronous = NORMAL;
  -- On macOS a plain sync leaves a checkpoint in the drive's cache, while the log is already being overwritten.
  PRAGMA checkpoint_fullfsync = ON;
  PRAGMA foreign_keys = ON;
  -- Forgetting must leave no copy, including those that earlier edits freed.
  PRAGMA secure_delete = ON;
  PRAGMA journal_size_limit = 16777216;
  -- A checkpoint takes tens of milliseconds. The observer's comes sooner, which spares an agent's call.
  PRAGMA wal_autocheckpoint = 4000;`;

export function databasePath(machine: Machine): string {
  return join(machine.mioHome, 'mio.db');
}

/**
 * A hook leaves without closing the store, which spares it a checkpoint. Unless another process has the store open, the
 * next one then reads the whole log, so past this length it is time to close.
 */
export function hasLongLog(machine: Machine): boolean {
  return (statOf(`${databasePath(machine)}-wal`)?.size ?? 0) > LONG_LOG_BYTES;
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
    db.exec(PRAGMAS);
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
      db.exec('PRAGMA journal_mode = WAL');
      return;
    } catch (error) {
      if (!codeOf(error)?.startsWith('SQLITE_BUSY') || process.uptime() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 20);
    }
  }
}
