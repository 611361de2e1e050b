import { parseMoment } from '../../base/dates/moment.ts';
import type { Call, Handlers } from '../../base/operations/handlers.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import { IN_PROJECT_OR_GLOBAL } from '../../base/projects/sql.ts';
import { wasStoppedOnPurpose } from '../../base/socket/stopped.ts';
import { type Answer, answerEpisodes } from '../events/episodes.ts';
import { markRead, markUnread } from '../events/mark-read.ts';
import { countUnread, selectEpisodes, selectEvents } from '../events/rows.ts';
import { reviveRuntime } from '../watches/revive.ts';
import { idOrSourceId } from '../watches/sources.ts';
import { wait } from './wait.ts';

const answer = (call: Call, given: Answer) => answerEpisodes(call.mio, idOrSourceId(call, given.id), given);

export const eventHandlers = {
  'events.list': async ({ since, before, sourceId, types, unread, limit, ...scope }, call) => {
    if (!wasStoppedOnPurpose(call.mio.machine)) await reviveRuntime(call);
    const { store } = call.mio;
    const projectId = scopedProject(call, scope)?.id ?? null;
    // Read first, and a bound on the page, so that an event recorded meanwhile falls after the cursor.
    const newest = store.get<{ seq: number }>("SELECT seq FROM sqlite_sequence WHERE name = 'events'")?.seq ?? 0;
    const conditions = [
      'id > @since AND id < @before',
      sourceId ? 'source_id = @sourceId' : IN_PROJECT_OR_GLOBAL,
      types && 'type IN (SELECT value FROM json_each(@types))',
      unread && 'read_at IS NULL',
    ];
    const found = selectEvents(
      store,
      `${conditions.filter(Boolean).join(' AND ')} ORDER BY id ${since === undefined ? 'DESC' : 'ASC'} LIMIT @limit + 1`,
      {
        since: since ?? 0,
        before: Math.min(before ?? Number.POSITIVE_INFINITY, newest + 1),
        sourceId,
        projectId,
        types: JSON.stringify(types),
        limit,
      },
    );
    const events = found.slice(0, limit);
    const more = found.length > limit;
    const next = more && since !== undefined ? (events.at(-1)?.id ?? since) : newest;
    return { events, next, more, unread: countUnread(store, projectId) };
  },

  'events.markRead': ({ ids, upTo, ...scope }, call) => {
    const projectId = scopedProject(call, scope)?.id ?? null;
    const marked = markRead(call.mio, { ids, upTo, projectId });
    return { marked: marked.length, ids: marked, unread: countUnread(call.mio.store, projectId) };
  },

  'events.markUnread': ({ ids }, { mio }) => ({ marked: markUnread(mio, ids) }),

  wait,

  'episodes.list': ({ sourceId, states, limit, ...scope }, call) => ({
    episodes: selectEpisodes(
      call.mio.store,
      `${sourceId ? 'source_id = @sourceId' : IN_PROJECT_OR_GLOBAL} AND state IN (SELECT value FROM json_each(@states))
       ORDER BY event_id DESC LIMIT @limit`,
      { sourceId, projectId: scopedProject(call, scope)?.id ?? null, states: JSON.stringify(states), limit },
    ),
  }),
  'episodes.acknowledge': (input, call) => ({ episodes: answer(call, { ...input, state: 'acknowledged' }) }),
  'episodes.resolve': (input, call) => ({ episodes: answer(call, { ...input, state: 'resolved' }) }),
  'episodes.snooze': async ({ until, ...input }, call) => {
    const snoozedUntil = parseMoment('until', until, call.mio.machine.now());
    // Only the runtime can raise the reminder.
    await call.invoke('runtime.info', {});
    return { episodes: answer(call, { ...input, state: 'snoozed', snoozedUntil }) };
  },
} satisfies Handlers;
