import type { WatchSummary } from '../contract/watches.ts';
import type { Handlers } from '../dispatch/handlers.ts';
import { countUnread, IN_PROJECT } from '../inbox/rows.ts';
import { scopedProject } from '../projects/scope.ts';
import type { Mio } from '../store/mio.ts';
import { isoTime } from '../system/text.ts';

function summarize({ store, machine }: Mio, projectId: string | null): WatchSummary {
  const count = (rows: string) =>
    store.get<{ count: number }>(`SELECT count(*) AS count FROM ${rows} AND ${IN_PROJECT}`, { projectId })?.count ?? 0;
  const looking = "watches WHERE lifecycle = 'active' AND finished_at IS NULL";
  const nearest = store.get<{ watchId: string; name: string; at: number }>(
    `SELECT id AS watchId, name, deadline_at AS at FROM watches
     WHERE lifecycle = 'active' AND (finished_at IS NULL OR kind = 'deadline') AND deadline_at IS NOT NULL
       AND ${IN_PROJECT} ORDER BY deadline_at LIMIT 1`,
    { projectId },
  );
  return {
    active: count(looking),
    paused: count("watches WHERE lifecycle = 'paused'"),
    degraded: count(`${looking} AND health != 'healthy'`),
    openEpisodes: count("episodes WHERE state = 'open'"),
    needsAttention: count("episodes WHERE state = 'open' AND kind != 'succeeded'"),
    unreadEvents: countUnread(store, projectId),
    nearestDeadline: nearest ? { ...nearest, at: isoTime(nearest.at), overdue: nearest.at <= machine.now() } : null,
  };
}

export const watchHandlers = {
  'watches.summary': (scope, call) => summarize(call.mio, scopedProject(call, scope)?.id ?? null),
} satisfies Handlers;
