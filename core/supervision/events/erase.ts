import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { DAY_MS } from '../../base/system/time.ts';
import { dropLapsedLeases } from './receipts.ts';
import { UNRESOLVED } from './rows.ts';

const EVENT_DAYS = 30;
const MAX_EVENTS = 50_000;

/** Nobody is going to answer these any more. Good news lapses sooner. */
const LAPSE_DAYS = { succeeded: 1, other: 7 };

/** `openSources` selects the ids of the sources whose episodes do not lapse. Call it inside a write. */
export function pruneEvents(mio: Mio, openSources: string): void {
  const { store, machine } = mio;
  const now = machine.now();
  const ago = (days: number) => now - days * DAY_MS;
  store.run(
    `UPDATE episodes SET state = 'superseded', updated_at = ?
       WHERE state IN ('open', 'acknowledged') AND updated_at < iif(kind = 'succeeded', ?, ?)
         AND source_id NOT IN (${openSources})`,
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
  dropLapsedLeases(mio);
}

/** Call it inside a write. */
export function deleteEventsOf(store: Store, sourceIds: string[]): void {
  for (const table of ['events', 'episodes']) {
    store.run(`DELETE FROM ${table} WHERE source_id IN (SELECT value FROM json_each(?))`, JSON.stringify(sourceIds));
  }
}

/** Takes the fixes that do not exist any more out of the events and episodes that quote them. Call it inside a write. */
export function dropForgottenFixes(store: Store): void {
  const isGone = "data ->> 'fixId' IS NOT NULL AND data ->> 'fixId' NOT IN (SELECT id FROM fixes)";
  for (const table of ['events', 'episodes']) {
    store.run(`UPDATE ${table} SET data = json_remove(data, '$.fix', '$.fixId') WHERE ${isGone}`);
  }
}
