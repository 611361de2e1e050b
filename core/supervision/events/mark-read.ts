import { IN_PROJECT_OR_GLOBAL } from '../../base/projects/sql.ts';
import type { Mio } from '../../base/store/mio.ts';

interface Choice {
  /** These events, whatever their project. */
  ids?: number[] | undefined;
  upTo?: number | undefined;
  projectId?: string | null;
}

/** Returns how many were unread. */
export function markRead({ store, machine }: Mio, { ids, upTo, projectId = null }: Choice): number {
  return store.write('events', () =>
    store.run(
      `UPDATE events SET read_at = @now WHERE read_at IS NULL AND (@upTo IS NULL OR id <= @upTo)
         AND ${ids ? 'id IN (SELECT value FROM json_each(@ids))' : IN_PROJECT_OR_GLOBAL}`,
      { now: machine.now(), upTo: upTo ?? null, ids: JSON.stringify(ids), projectId },
    ),
  ).changes;
}
