import type { Store } from '../../base/store/store.ts';
import { isoTime } from '../../base/system/text.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import type { Session, Turn } from '../../contract/turns.ts';
import { sessionChecks } from '../outcomes/session.ts';
import { outlineOf, taskTitle } from './outline.ts';
import { SELECT_TURNS, type TurnRow, toTurn } from './rows.ts';

export function describeSession(store: Store, id: string): Session {
  // A sub-agent's turn speaks for the session only when there is no other.
  const edge = (direction: 'ASC' | 'DESC') =>
    store.get<TurnRow>(
      `${SELECT_TURNS} WHERE session_id = ?
       ORDER BY agent_id IS NOT NULL, started_at ${direction}, seq ${direction} LIMIT 1`,
      id,
    );
  const [first, latest] = [edge('ASC'), edge('DESC')];
  const sums = store.get<{ turns: number; input: number; output: number; active: number }>(
    `SELECT count(*) AS turns, sum(input_tokens) AS input, sum(output_tokens) AS output,
       max(coalesce(ended_at, started_at)) AS active FROM turns WHERE session_id = ?`,
    id,
  );
  if (!first || !latest || !sums) {
    throw new MioError('not_found', say('There is no session {id}. "mio sessions --all" lists them.', { id }));
  }
  return {
    id,
    host: first.host,
    title: taskTitle(outlineOf(store, id)) ?? first.title,
    turns: sums.turns,
    outcome: latest.outcome,
    verification: sessionChecks(store, id).verification,
    project: latest.project,
    projectId: latest.project_id,
    branch: latest.branch,
    tokens: { input: sums.input, output: sums.output },
    startedAt: isoTime(first.started_at),
    lastActiveAt: isoTime(sums.active),
  };
}

interface SessionFilter {
  projectId?: string | undefined;
  host?: string | undefined;
  branch?: string | undefined;
  since?: number | undefined;
  offset: number;
  limit: number;
}

/** Those that have a turn which meets the filter, the most recently active first. */
export function listSessions(store: Store, filter: SessionFilter): { sessions: Session[]; total: number } {
  const { projectId, host, branch, since, offset, limit } = filter;
  // Absent filters stay out of the text, so that SQLite can pick an index.
  const conditions = [
    projectId && 'project_id = @projectId',
    host && 'host = @host',
    branch && 'branch = @branch',
    since && 'coalesce(ended_at, started_at) >= @since',
  ].filter(Boolean);
  const ids = store.all<{ id: string }>(
    `SELECT session_id AS id FROM turns WHERE ${conditions.join(' AND ') || 'true'}
     GROUP BY session_id ORDER BY max(started_at) DESC`,
    { projectId, host, branch, since },
  );
  return { sessions: ids.slice(offset, offset + limit).map(({ id }) => describeSession(store, id)), total: ids.length };
}

export function getSession(store: Store, idOrStart: string): { session: Session; turns: Turn[] } {
  const [first, second] = store.all<{ id: string }>(
    'SELECT DISTINCT session_id AS id FROM turns WHERE session_id >= ? AND session_id < ? ORDER BY 1 LIMIT 2',
    idOrStart,
    `${idOrStart}\u{10ffff}`,
  );
  if (second && first?.id !== idOrStart) {
    throw new MioError(
      'ambiguous',
      say('Several sessions start with "{start}", such as {id} and {other}.', {
        start: idOrStart,
        id: first?.id,
        other: second.id,
      }),
    );
  }
  const session = describeSession(store, first?.id ?? idOrStart);
  const rows = store.all<TurnRow>(`${SELECT_TURNS} WHERE session_id = ? ORDER BY started_at, seq`, session.id);
  return { session, turns: rows.map(toTurn) };
}
