import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import { DAY_MS } from '../../base/system/time.ts';
import { endEpisodes } from '../events/episodes.ts';
import { jobFiles, jobsFolder } from './files.ts';
import { listSegments, segmentPath } from './output/segments.ts';
import { LIVE } from './rows.ts';

const KEPT_JOBS = 1000;
const KEPT_BYTES = 1 << 30;

/** For finished jobs only. */
export function removeJobs(mio: Mio, ids: string[]): void {
  const { store, machine } = mio;
  for (const id of ids) {
    const isRemoved = store.write('jobs', () => {
      const { changes } = store.run(`DELETE FROM jobs WHERE id = ? AND NOT ${LIVE}`, id);
      if (changes > 0) endEpisodes(mio, id, 'superseded');
      return changes > 0;
    });
    if (isRemoved) rmSync(jobFiles(machine, id).folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

function logBytes(folder: string): number {
  return listSegments(folder).reduce((sum, first) => sum + statSync(segmentPath(folder, first)).size, 0);
}

/** Deletes finished jobs that are too old or too many, and files that no job owns. */
export function pruneJobs(mio: Mio, isSupervised: (id: string) => boolean): void {
  const { store, machine } = mio;
  const oldest = machine.now() - readSettings(store).logRetentionDays * DAY_MS;
  const finished = store.all<{ id: string; ended_at: number }>(
    `SELECT id, ended_at FROM jobs WHERE NOT ${LIVE} ORDER BY ended_at DESC`,
  );
  let bytes = 0;
  const surplus = finished.filter(({ id, ended_at }, index) => {
    bytes += logBytes(jobFiles(machine, id).folder);
    return ended_at < oldest || index >= KEPT_JOBS || bytes > KEPT_BYTES;
  });
  removeJobs(
    mio,
    surplus.map(({ id }) => id),
  );

  const known = new Set(store.all<{ id: string }>('SELECT id FROM jobs').map(({ id }) => id));
  const root = jobsFolder(machine);
  for (const id of existsSync(root) ? readdirSync(root) : []) {
    if (isSupervised(id) || known.has(id) || !id.startsWith('job_')) continue;
    rmSync(jobFiles(machine, id).folder, { recursive: true, force: true });
  }
}
