import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import { DAY_MS } from '../../base/system/time.ts';
import { deleteEventsOf, pruneEvents } from '../events/erase.ts';
import { UNRESOLVED } from '../events/rows.ts';
import { UNCLOSED } from './rows.ts';
import { watchFolder } from './spec.ts';

/** Deletes old events, episodes and watches, and the files of watches that no longer need them. */
export function prune(mio: Mio): void {
  const { store, machine } = mio;
  store.write(['events', 'watches'], () => {
    pruneEvents(mio, `SELECT id FROM watches WHERE ${UNCLOSED}`);
    store.run(
      `DELETE FROM watches WHERE NOT ${UNCLOSED} AND finished_at < ?
         AND id NOT IN (SELECT source_id FROM episodes WHERE ${UNRESOLVED})`,
      machine.now() - readSettings(store).logRetentionDays * DAY_MS,
    );
  });
  pruneFiles(mio);
}

/** For a watch that has been closed. */
export function removeWatch(mio: Mio, id: string): void {
  const { store } = mio;
  store.write(['events', 'watches'], () => {
    deleteEventsOf(store, [id]);
    store.run('DELETE FROM watches WHERE id = ?', id);
  });
  pruneFiles(mio);
}

export function pruneFiles({ store, machine }: Mio): void {
  const folder = watchFolder(machine);
  if (!existsSync(folder)) return;
  const watches = store.all<{ id: string; live: number }>('SELECT id, finished_at IS NULL AS live FROM watches');
  const needed = new Set(watches.flatMap(({ id, live }) => [`${id}.log`, ...(live ? [`${id}.json`] : [])]));
  for (const name of readdirSync(folder)) {
    if (name.startsWith('watch_') && !needed.has(name)) rmSync(join(folder, name), { force: true });
  }
}
