import type { Handlers } from '../../base/operations/handlers.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import { IN_PROJECT_OR_GLOBAL } from '../../base/projects/sql.ts';
import type { Mio } from '../../base/store/mio.ts';
import { isoTime } from '../../base/system/text.ts';
import type { WatchSummary } from '../../contract/watches.ts';
import { BRIEF_LINES, briefLines } from '../events/brief.ts';
import { countUnread, selectEpisodes, selectEvents } from '../events/rows.ts';
import { readOutput } from './output.ts';
import { maySeeOutput, WITHHELD } from './permission.ts';
import { reviveRuntime } from './revive.ts';
import { findWatch, selectWatches, toWatch, UNCLOSED } from './rows.ts';

const HISTORY = 20;

function summarize({ store, machine }: Mio, projectId: string | null): WatchSummary {
  const count = (rows: string) =>
    store.get<{ count: number }>(`SELECT count(*) AS count FROM ${rows} AND ${IN_PROJECT_OR_GLOBAL}`, { projectId })
      ?.count ?? 0;
  const looking = "watches WHERE lifecycle = 'active' AND finished_at IS NULL";
  const nearest = store.get<{ watchId: string; name: string; at: number }>(
    `SELECT id AS watchId, name, deadline_at AS at FROM watches
     WHERE lifecycle = 'active' AND (finished_at IS NULL OR kind = 'deadline') AND deadline_at IS NOT NULL
       AND ${IN_PROJECT_OR_GLOBAL} ORDER BY deadline_at LIMIT 1`,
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
  'watches.list': async ({ includeClosed, ...scope }, call) => {
    await reviveRuntime(call);
    const { store } = call.mio;
    const values = { projectId: scopedProject(call, scope)?.id ?? null, everything: Number(includeClosed === true) };
    const listed = `(@everything OR ${UNCLOSED})`;
    const hidden = `SELECT count(*) AS count FROM watches WHERE ${IN_PROJECT_OR_GLOBAL} AND NOT ${listed}`;
    return {
      watches: selectWatches(store, `${IN_PROJECT_OR_GLOBAL} AND ${listed} ORDER BY rowid DESC`, values).map(toWatch),
      hidden: store.get<{ count: number }>(hidden, values)?.count ?? 0,
    };
  },

  'watches.inspect': async ({ id: reference, lines }, call) => {
    const { store, machine } = call.mio;
    const { id } = findWatch(call, reference);
    await reviveRuntime(call);
    const watch = findWatch(call, id);
    if (!maySeeOutput(call, watch))
      return { ...toWatch(watch), detail: WITHHELD, findings: [], output: [], episodes: [], events: [] };
    const output = await readOutput(machine, watch);
    return {
      ...toWatch(findWatch(call, id)),
      output:
        lines === undefined ? briefLines(output.slice(-BRIEF_LINES)) : output.slice(Math.max(0, output.length - lines)),
      episodes: selectEpisodes(store, `source_id = @id ORDER BY event_id DESC LIMIT ${HISTORY}`, { id }),
      events: selectEvents(store, `source_id = @id ORDER BY id DESC LIMIT ${HISTORY}`, { id }),
    };
  },

  'watches.summary': (scope, call) => summarize(call.mio, scopedProject(call, scope)?.id ?? null),
} satisfies Handlers;
