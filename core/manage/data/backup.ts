import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import type Database from 'better-sqlite3';
import { listBackups, newBackupPath } from '../../base/store/backups.ts';
import { explainStoreError } from '../../base/store/failures.ts';
import { type Mio, openMio } from '../../base/store/mio.ts';
import { renameDurably } from '../../base/system/durable.ts';
import { newId } from '../../base/system/ids.ts';
import { isoTime } from '../../base/system/text.ts';
import { tombstoneBytes } from '../../base/tombstones/tombstones.ts';
import type { Backup } from '../../contract/data.ts';
import { codeOf, MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { erase } from './erase.ts';

const AUTOMATIC_BACKUPS_KEPT = 5;

/** Another writer restarts a copy made in small steps, which might then never end. */
const PAGES_PER_STEP = 2 ** 30;

export function withCopy<Result>({ machine }: Mio, path: string, work: (copy: Mio) => Result): Result {
  const copy = openMio(machine, 'backup', { copy: path });
  try {
    return work(copy);
  } catch (error) {
    throw explainStoreError(error, machine);
  } finally {
    copy.close();
  }
}

/** For work that takes text out of a backup. Nothing can be taken out of a damaged one, so that goes whole. */
export function deletingIfDamaged<Result>(mio: Mio, path: string, work: () => Result): Result | undefined {
  try {
    // It may have been pruned meanwhile.
    return existsSync(path) ? work() : undefined;
  } catch (error) {
    if (codeOf(explainStoreError(error, mio.machine)) !== 'store_corrupt') throw error;
    mio.log.error(`Deleting the damaged backup ${path}, from which nothing can be erased`, error);
    rmSync(path, { force: true });
    return undefined;
  }
}

/** Copies with SQLite's backup API. `target` appears whole, checked and without anything forgotten, or not at all. */
export async function copyDatabase(mio: Mio, source: Database.Database, target: string): Promise<void> {
  const partial = `${target}.${newId('mio')}.partial`;
  try {
    writeFileSync(partial, '', { mode: 0o600 });
    await source.backup(partial, { progress: () => PAGES_PER_STEP });
    const forgotten = tombstoneBytes(mio.machine);
    withCopy(mio, partial, (copy) => {
      // A damaged copy must not push the good backups out.
      const verdict = copy.store.db.pragma('quick_check(1)', { simple: true });
      if (verdict !== 'ok')
        throw new MioError(
          'store_corrupt',
          say('{name} is damaged: {verdict}', { name: source.name, verdict: String(verdict) }),
        );
      erase(copy, 'copy');
    });
    renameDurably(partial, target);
    // A forgetting that began meanwhile may have listed the backups before this one had its name.
    if (tombstoneBytes(mio.machine) !== forgotten) withCopy(mio, target, (copy) => erase(copy, 'copy'));
  } finally {
    rmSync(partial, { force: true });
  }
}

/** Of the backups that Mio made for these reasons, counted together. */
export function pruneBackups({ machine }: Mio, ...reasons: string[]): void {
  const made = listBackups(machine).filter(({ reason }) => reasons.includes(reason));
  for (const { path } of made.slice(AUTOMATIC_BACKUPS_KEPT)) rmSync(path, { force: true });
}

export async function backUp(mio: Mio, reason: string, chosenPath?: string): Promise<Backup> {
  const { machine } = mio;
  const path = chosenPath ?? newBackupPath(machine, reason);
  if (existsSync(path)) throw new MioError('conflict', say("{path} exists. Choose a new file's name.", { path }));
  await copyDatabase(mio, mio.store.db, path);
  return { path, reason, createdAt: isoTime(machine.now()), bytes: statSync(path).size };
}
