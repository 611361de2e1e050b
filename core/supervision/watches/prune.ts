import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import { DAY_MS } from '../../base/system/time.ts';
import { UNRESOLVED } from '../events/rows.ts';
import { UNCLOSED } from './rows.ts';
import { watchFolder } from './spec.ts';

const EVENT_DAYS = 30;
const MAX_EVENTS = 50_000;

/** Nobody is going to answer these any more. Good news lapses sooner. */
const LAPSE_DAYS = { succeeded: 1, other: 7 };

/** Deletes old events, episodes and watches, and the files of watches that no longer need them. */
export function prune(mio: Mio): void {
  const { store, machine } = mio;
  const now = machine.now();
  const ago = (days: number) => now - days * DAY_MS;
  store.write(['events', 'watches'], () => {
    store.run(
      `UPDATE episodes SET state = 'superseded', updated_at = ?
       WHERE state IN ('open', 'acknowledged') AND updated_at < iif(kind = 'succeeded', ?, ?)
         AND source_id NOT IN (SELECT id FROM watches WHERE ${UNCLOSED})`,
      now,
      ago(LAPSE_DAYS.succeeded),
      ago(LAPSE_DAYS.other),
    );
    store.run(`DELETE FROM episodes WHERE NOT ${UNRESOLVED} AND updated_at < ?`, ago(EVENT_DAYS));
    store.run(
      `DELETE FROM events WHERE (created_at < ? OR id <= (SELECT id FROM events ORDER BY id DESC LIMIT 1 OFFSET ?))
         AND id NOT IN (SELECT event_id FROM episodes WHERE ${UNRESOLVED})`,
      ago(EVENT_DAYS),
      MAX_EVENTS,
    );
    store.run(
      `DELETE FROM watches WHERE NOT ${UNCLOSED} AND finished_at < ?
         AND id NOT IN (SELECT source_id FROM episodes WHERE ${UNRESOLVED})`,
      ago(readSettings(store).logRetentionDays),
    );
    store.run('DELETE FROM waits WHERE lease_until < ?', now);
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
