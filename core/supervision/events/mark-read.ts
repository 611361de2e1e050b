import { IN_PROJECT_OR_GLOBAL } from '../../base/projects/sql.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { CommandDecision } from '../../contract/approvals.ts';

interface Choice {
  /** These events, whatever their project. */
  ids?: number[] | undefined;
  upTo?: number | undefined;
  projectId?: string | null;
}

/** Returns the ids of those that were unread. */
export function markRead({ store, machine }: Mio, { ids, upTo, projectId = null }: Choice): number[] {
  const marked = store.write('events', () =>
    store.all<{ id: number }>(
      `UPDATE events SET read_at = @now WHERE read_at IS NULL AND (@upTo IS NULL OR id <= @upTo)
         AND ${ids ? 'id IN (SELECT value FROM json_each(@ids))' : IN_PROJECT_OR_GLOBAL} RETURNING id`,
      { now: machine.now(), upTo: upTo ?? null, ids: JSON.stringify(ids), projectId },
    ),
  );
  return marked.map(({ id }) => id);
}

/** Returns how many had been read. */
export function markUnread({ store }: Mio, ids: number[]): number {
  const sql = 'UPDATE events SET read_at = NULL WHERE read_at IS NOT NULL AND id IN (SELECT value FROM json_each(?))';
  return store.write('events', () => store.run(sql, JSON.stringify(ids))).changes;
}

/** A request's notification shows what became of it, and one that the user has answered is no news to them. */
export function noteDecision({ store, machine }: Mio, requestId: string, decision: CommandDecision): void {
  store.write('events', () =>
    store.run(
      `UPDATE events SET data = json_set(data, '$.decision', @decision),
         read_at = coalesce(read_at, iif(@decision = 'expired', NULL, @now))
       WHERE source_id = @requestId`,
      { requestId, decision, now: machine.now() },
    ),
  );
}
