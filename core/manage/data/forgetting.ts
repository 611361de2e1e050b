// A forgetting is first written down, as tombstones, and then carried out. Whoever comes next finishes one that was killed.
import { setImmediate } from 'node:timers/promises';
import { listBackups, removeAbandonedCopies } from '../../base/store/backups.ts';
import type { Mio } from '../../base/store/mio.ts';
import { addTombstones, readTombstones, type Tombstone, tombstoneBytes } from '../../base/tombstones/tombstones.ts';
import { MioError } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';
import type { Door } from '../../contract/operation.ts';
import { scrubbing } from '../../memory/index/upkeep.ts';
import { syncWriteBack } from '../../memory/write-back/sync.ts';
import { pruneFiles } from '../../supervision/watches/prune.ts';
import { deletingIfDamaged, withCopy } from './backup.ts';
import { deleteDamagedHolding } from './damaged-files.ts';
import { allCovered, erase, eraseFromStore, type Records } from './erase.ts';
import { inSlices } from './give-way.ts';

const underWay = new WeakMap<Mio, Promise<Message[]>>();

async function eraseFromBackups(mio: Mio): Promise<void> {
  removeAbandonedCopies(mio.machine);
  for (const { path } of listBackups(mio.machine)) {
    deletingIfDamaged(mio, path, () => withCopy(mio, path, (copy) => erase(copy, 'copy')));
    await setImmediate();
  }
}

/** Returns a sentence on each written-back block that it could not reach. */
async function eraseEverywhere(mio: Mio): Promise<Message[]> {
  const { store, machine } = mio;
  const bytes = tombstoneBytes(machine);
  const { all } = readTombstones(machine);
  await eraseFromStore(mio);
  await inSlices(mio, [], scrubbing(store));
  const unreached = await syncWriteBack(mio);
  pruneFiles(mio);
  await eraseFromBackups(mio);
  await deleteDamagedHolding(mio, all);
  // Truncating keeps other writers out, so it should find little left to copy.
  store.db.pragma('wal_checkpoint(PASSIVE)');
  // Until then the old pages lie in the log and in the database's own file.
  if (store.db.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) !== 0) {
    throw new MioError(
      'store_busy',
      say('Forgotten, but a reader keeps the old text on disk. It goes once that has ended.'),
    );
  }
  store.write([], () => store.run('UPDATE forgetting SET finished_bytes = ?', bytes));
  return unreached;
}

/** One at a time in a process. */
function finish(mio: Mio): Promise<Message[]> {
  const next = () => eraseEverywhere(mio);
  const work = (underWay.get(mio) ?? Promise.resolve()).then(next, next).finally(() => {
    if (underWay.get(mio) === work) underWay.delete(mio);
  });
  underWay.set(mio, work);
  return work;
}

/** Returns, once they are gone from every file, the records that the store held. */
export async function carryOut(
  mio: Mio,
  tombstones: readonly Tombstone[],
): Promise<Records & { unreached: Message[] }> {
  const records = allCovered(mio, tombstones);
  await eraseFromStore(mio);
  // Catching up first tells the new ones from those in a file that was edited.
  mio.store.write([], () => {
    erase(mio, 'store');
    addTombstones(mio.machine, tombstones);
  });
  return { ...records, unreached: await finish(mio) };
}

function isUnfinished(mio: Mio): boolean {
  const bytes = tombstoneBytes(mio.machine);
  return !underWay.has(mio) && !mio.store.get('SELECT 1 FROM forgetting WHERE finished_bytes = ?', bytes);
}

/** Finishes a forgetting that was killed. Never fails the caller: the next call tries again. */
export async function resumeForgetting(mio: Mio, door?: Door): Promise<void> {
  try {
    if (!isUnfinished(mio)) return;
    // An agent must not be shown the records, nor be kept waiting for the backups.
    await (door === 'mcp' ? eraseFromStore(mio) : finish(mio));
  } catch (error) {
    mio.log.error('Finishing a forgetting failed', error);
  }
}
