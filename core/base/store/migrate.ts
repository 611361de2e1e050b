import type Database from 'better-sqlite3';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';

export interface Migration {
  /** The oldest schema version whose code may still write after this migration. Keep it low by only adding. */
  oldestWriter: number;
  apply(db: Database.Database): void;
}

function checkedVersion(db: Database.Database, known: number): number {
  const version = Number(db.pragma('user_version', { simple: true }));
  if (version <= known) return version;
  throw new MioError(
    'store_newer',
    say('{name} was written by a newer Mio (format {version}; this one knows {known}). Upgrade Mio to open it.', {
      name: db.name,
      version,
      known,
    }),
  );
}

/**
 * Migration `n` of the list brings the schema to version `n`, counting from 1. All of them commit together. Answers
 * whether this call upgraded an older database.
 */
export function migrate(
  db: Database.Database,
  migrations: readonly Migration[],
  backUp: (version: number) => void,
): boolean {
  if (checkedVersion(db, migrations.length) === migrations.length) return false;
  const upgrade = db.transaction(() => {
    // Another process may have migrated while this one waited for the lock.
    const version = checkedVersion(db, migrations.length);
    const isOlder = version > 0 && version < migrations.length;
    if (isOlder) backUp(version);
    for (const migration of migrations.slice(version)) {
      migration.apply(db);
      db.prepare('UPDATE oldest_writer SET version = max(version, ?)').run(migration.oldestWriter);
    }
    db.pragma(`user_version = ${migrations.length}`);
    return isOlder;
  });
  return upgrade.immediate();
}
