import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { syncKeptOut } from '../../base/kept-out/copy.ts';
import { connectToRuntime } from '../../base/socket/connection.ts';
import { ensureRuntime } from '../../base/socket/launch.ts';
import { listBackups, scratchPath } from '../../base/store/backups.ts';
import { explainStoreError } from '../../base/store/failures.ts';
import { type Mio, openMio } from '../../base/store/mio.ts';
import { databasePath } from '../../base/store/open.ts';
import { renameDurably } from '../../base/system/durable.ts';
import { MioError, reasonOf, toFailure } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { syncWriteBack } from '../../memory/write-back/sync.ts';
import { backUp, copyDatabase, pruneBackups, withCopy } from './backup.ts';
import { setAside } from './damaged-files.ts';
import { deleteExpiredTurns } from './delete-turns.ts';
import { resumeForgetting } from './forgetting.ts';
import { goBack, type Snapshot, takeSnapshot } from './go-back.ts';
import { salvageMachine, salvageRecords } from './salvage.ts';

function newestBackup({ machine }: Mio): string {
  const backup = listBackups(machine).find(({ reason }) => reason !== 'before-restore');
  if (backup) return backup.path;
  throw new MioError(
    'not_found',
    say(
      'There is no backup in {path}. If the database is damaged, move the files {database}* elsewhere: Mio then starts a new one, and reads the transcripts again.',
      { path: join(machine.mioHome, 'backups'), database: databasePath(machine) },
    ),
  );
}

async function stage(mio: Mio, path: string, name: string, staged: string): Promise<void> {
  const unreadable = (cause: unknown) =>
    new MioError(
      'invalid_input',
      say('{name} is not a backup that Mio can read ({reason}).', { name, reason: reasonOf(cause) }),
      { cause },
    );
  let source: Database.Database | undefined;
  try {
    source = new Database(path, { readonly: true, fileMustExist: true });
    source.prepare('SELECT version FROM oldest_writer').get();
  } catch (cause) {
    source?.close();
    throw unreadable(cause);
  }
  try {
    await copyDatabase(mio, source, staged);
  } catch (error) {
    if (!isDamage(mio, error)) throw error;
    throw unreadable(say('it is damaged; "mio backup --list" shows the others'));
  } finally {
    source.close();
  }
}

const isDamage = (mio: Mio, error: unknown) =>
  toFailure(explainStoreError(error, mio.machine)).code === 'store_corrupt';

/** Undefined when the present database is too damaged for that. */
async function unlessDamaged<Result>(mio: Mio, work: () => Result | Promise<Result>): Promise<Result | undefined> {
  try {
    return await work();
  } catch (error) {
    if (isDamage(mio, error)) return undefined;
    throw error;
  }
}

async function restoreSound(mio: Mio, staged: string, before: Snapshot): Promise<void> {
  const backup = openMio(mio.machine, 'backup', { copy: staged });
  await goBack(mio, backup, before).finally(backup.close);
  pruneBackups(mio, 'before-restore');
}

async function replaceDamaged(mio: Mio, staged: string): Promise<{ previous: string; hadRuntime: boolean }> {
  const { machine } = mio;
  const runtime = await connectToRuntime(machine);
  if (runtime?.pid === process.pid) {
    runtime.close();
    throw new MioError('store_corrupt', say('The database is damaged. Run "mio restore" in a terminal.'));
  }
  await runtime?.retire();
  mio.close();
  withCopy(mio, staged, (backup) => salvageMachine(backup, databasePath(machine)));
  const damaged = setAside(machine);
  renameDurably(staged, databasePath(machine));
  syncKeptOut(mio);
  salvageRecords(mio, damaged);
  return { previous: damaged, hadRuntime: runtime !== undefined };
}

/** `name` is what the user calls the file. */
export async function restore(
  mio: Mio,
  chosen?: string,
  name = chosen,
): Promise<{ restored: string; previous: string }> {
  const path = chosen ?? newestBackup(mio);
  const restored = name ?? path;
  if (!existsSync(path)) throw new MioError('not_found', say('There is no file {restored}.', { restored }));
  // First of all: whatever is acknowledged from here on stays in the store.
  const before = await unlessDamaged(mio, () => takeSnapshot(mio.store));
  const staged = scratchPath(mio.machine, 'restoring');
  try {
    await stage(mio, path, restored, staged);
    const kept = before && (await unlessDamaged(mio, () => backUp(mio, 'before-restore')));
    const { previous, hadRuntime } = kept
      ? await restoreSound(mio, staged, before).then(() => ({ previous: kept.path, hadRuntime: false }))
      : await replaceDamaged(mio, staged);
    await resumeForgetting(mio);
    await deleteExpiredTurns(mio);
    await syncWriteBack(mio);
    // It takes up the jobs and watches again, and reads the newer turns.
    if (hadRuntime) (await ensureRuntime(mio.machine)).close();
    return { restored, previous };
  } finally {
    rmSync(staged, { force: true });
  }
}
