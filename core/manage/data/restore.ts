import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { connectToRuntime } from '../../base/socket/connection.ts';
import { listBackups } from '../../base/store/backups.ts';
import { explainStoreError } from '../../base/store/failures.ts';
import type { Mio } from '../../base/store/mio.ts';
import { databasePath } from '../../base/store/open.ts';
import { privateFolder } from '../../base/system/home.ts';
import { newId } from '../../base/system/ids.ts';
import { codeOf, MioError, messageOf, toFailure } from '../../contract/errors.ts';
import { backUp, copyDatabase, withCopy } from './backup.ts';
import { deleteRecords, RECORD_TOPICS } from './erase.ts';
import { createMerger } from './merge-rows.ts';
import { insertRow, portableRows, RECORD_TABLES, type Row } from './portable.ts';

function newestBackup({ machine }: Mio): string {
  const backup = listBackups(machine).find(({ reason }) => reason !== 'before-restore');
  if (backup) return backup.path;
  throw new MioError(
    'not_found',
    `There is no backup in ${join(machine.mioHome, 'backups')}. If the database is damaged, move the files ${databasePath(machine)}* elsewhere: Mio then starts a new one, and reads the transcripts again.`,
  );
}

async function stage(mio: Mio, path: string, staged: string): Promise<void> {
  let source: Database.Database | undefined;
  try {
    source = new Database(path, { readonly: true, fileMustExist: true });
    source.prepare('SELECT version FROM oldest_writer').get();
  } catch (cause) {
    source?.close();
    throw new MioError('invalid_input', `${path} is not a backup that Mio can read (${messageOf(cause)}).`, { cause });
  }
  await copyDatabase(mio, source, staged).finally(() => source.close());
}

/** Undefined when the present database is too damaged to copy. */
async function keepPresent(mio: Mio): Promise<string | undefined> {
  try {
    return (await backUp(mio, 'before-restore')).path;
  } catch (error) {
    if (toFailure(explainStoreError(error, mio.machine)).code === 'store_corrupt') return undefined;
    throw error;
  }
}

/** In one transaction, and only the memory: running jobs, watches, installs and settings stay as they are. */
function replaceRecords(mio: Mio, backup: Mio): void {
  const { store } = mio;
  store.write(RECORD_TOPICS, () => {
    const ids = (table: string) => store.all<{ id: string }>(`SELECT id FROM ${table}`).map(({ id }) => id);
    deleteRecords(mio, { notes: ids('notes'), turns: ids('turns') });
    for (const table of [...RECORD_TABLES.toReversed(), 'transcripts']) store.run(`DELETE FROM ${table}`);
    const merge = createMerger(mio);
    for (const { table, row } of portableRows(backup.store)) if (table !== 'settings') merge(table, row);
    // With the backup's cursors, the observer reads the newer turns again.
    for (const row of backup.store.all<Row>('SELECT * FROM transcripts')) insertRow(store, 'transcripts', row);
  });
}

async function replaceDamaged(mio: Mio, staged: string): Promise<string> {
  const { machine } = mio;
  const runtime = await connectToRuntime(machine);
  if (runtime?.pid === process.pid) {
    runtime.close();
    throw new MioError('store_corrupt', 'The database is damaged. Run "mio restore" in a terminal.');
  }
  await runtime?.retire();
  mio.close();
  const path = databasePath(machine);
  const damaged = join(privateFolder(machine, 'damaged'), `mio-${machine.now()}.db`);
  try {
    for (const ending of ['-shm', '-wal', '']) {
      if (existsSync(path + ending)) renameSync(path + ending, damaged + ending);
    }
  } catch (cause) {
    if (machine.platform !== 'win32' || !/^(EBUSY|EPERM)$/.test(codeOf(cause) ?? '')) throw cause;
    const message = 'Another program has the database open. Close your agents, then run "mio restore" again.';
    throw new MioError('conflict', message, { cause });
  }
  renameSync(staged, path);
  return damaged;
}

export async function restore(mio: Mio, chosen?: string): Promise<{ restored: string; previous: string }> {
  const restored = chosen ?? newestBackup(mio);
  if (!existsSync(restored)) throw new MioError('not_found', `There is no file ${restored}.`);
  const staged = join(privateFolder(mio.machine, 'backups'), `${newId('restoring')}.partial`);
  try {
    await stage(mio, restored, staged);
    const previous = await keepPresent(mio);
    if (!previous) return { restored, previous: await replaceDamaged(mio, staged) };
    withCopy(mio, staged, (backup) => replaceRecords(mio, backup));
    return { restored, previous };
  } finally {
    rmSync(staged, { force: true });
  }
}
