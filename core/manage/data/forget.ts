import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Call } from '../../base/operations/handlers.ts';
import { listProjects } from '../../base/projects/catalog.ts';
import { projectById } from '../../base/projects/identity.ts';
import { realFolder } from '../../base/projects/locate.ts';
import { listBackups } from '../../base/store/backups.ts';
import type { Mio } from '../../base/store/mio.ts';
import { addTombstones, readTombstones, type Tombstone } from '../../base/tombstones/tombstones.ts';
import { MioError } from '../../contract/errors.ts';
import { syncWriteBack } from '../../memory/write-back/sync.ts';
import { withCopy } from './backup.ts';
import { erase, recordsCovered } from './erase.ts';

/** By id, name or root alone: naming some file or subfolder must not cost the whole project. */
function findProjectId({ mio, caller }: Call, reference: string): string | undefined {
  const folder = realFolder(resolve(caller.cwd ?? mio.machine.home, reference));
  const found = listProjects(mio.store).filter(
    ({ id, name, roots }) => id === reference || name === reference || roots.includes(folder),
  );
  if (found.length <= 1) return found[0]?.id;
  throw new MioError('ambiguous', `"${reference}" could be any of ${found.map(({ id }) => id).join(', ')}.`);
}

function tombstonesFor(call: Call, reference: string): Tombstone[] {
  const { store, machine } = call.mio;
  const at = machine.now();
  // Forks replay turns under another session, so each record gets a tombstone of its own too.
  const withRecords = (tombstone: Tombstone): Tombstone[] => {
    const ids = Object.values(recordsCovered(store, tombstone)).flat();
    return [tombstone, ...ids.filter((id) => id !== tombstone.id).map((id): Tombstone => ({ type: 'record', id, at }))];
  };
  for (const type of ['record', 'session'] as const) {
    const { notes, turns } = recordsCovered(store, { type, id: reference, at });
    if (notes.length + turns.length > 0) return withRecords({ type, id: reference, at });
  }
  const id = findProjectId(call, reference);
  if (id) {
    const merged = store.all<{ id: string }>('SELECT id FROM projects WHERE merged_into = ?', id);
    return [
      ...withRecords({ type: 'project', id, at }),
      ...merged.map((row): Tombstone => ({ type: 'project', id: row.id, at })),
    ];
  }
  // Asking again finishes a forgetting that was cut short.
  const earlier = readTombstones(machine).all.filter((tombstone) => tombstone.id === reference);
  if (earlier.length > 0) return earlier;
  const fix = store.get<{ turn_id: string }>('SELECT turn_id FROM fixes WHERE id = ?', reference);
  const advice = fix ? `It is a fix, which goes with its turn: forget ${fix.turn_id}.` : 'Give a whole id.';
  throw new MioError('not_found', `"${reference}" is no note, turn, session or project. ${advice}`);
}

/** Jobs keep their logs outside the database. */
async function removeJobs({ mio, invoke }: Call, project: string): Promise<void> {
  const { jobs } = await invoke('jobs.list', { project, running: true });
  const { active, paused } = await invoke('watches.summary', { project });
  if (jobs.length + active + paused > 0) {
    throw new MioError('conflict', 'That project has running jobs or open watches. Stop and close them first.');
  }
  for (const { id } of mio.store.all<{ id: string }>('SELECT id FROM jobs WHERE project_id = ?', project)) {
    await invoke('jobs.remove', { id });
  }
}

async function eraseFromBackups(mio: Mio, tombstones: Tombstone[]): Promise<void> {
  for (const { path } of listBackups(mio.machine)) {
    try {
      withCopy(mio, path, (copy) => erase(copy, tombstones));
    } catch (error) {
      if (!(error instanceof MioError && error.code === 'store_corrupt')) throw error;
      mio.log.error(`Deleting the damaged backup ${path}, from which nothing can be erased`, error);
      rmSync(path);
    }
    await setImmediate();
  }
}

export async function forget(references: string[], call: Call): Promise<{ notes: number; turns: number }> {
  const { mio } = call;
  const tombstones = references.flatMap((reference) => tombstonesFor(call, reference));
  for (const { type, id } of tombstones) {
    if (type === 'project' && projectById(mio.store, id)?.id === id) await removeJobs(call, id);
  }
  addTombstones(mio.machine, tombstones);
  const erased = erase(mio, tombstones);
  await syncWriteBack(mio);
  await eraseFromBackups(mio, tombstones);
  // Until then the old pages lie in the log and in the database's own file.
  if (mio.store.db.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) !== 0) {
    throw new MioError('store_busy', 'Forgotten, but a reader kept the old text on disk. Forget it once more.');
  }
  return erased;
}
