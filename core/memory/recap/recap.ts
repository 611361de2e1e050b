import { sessionChecks } from '../../agents/outcomes/session.ts';
import { isByUser, isRequest, type TurnOutline, taskTitle } from '../../agents/turns/outline.ts';
import { projectById } from '../../base/projects/identity.ts';
import type { Store } from '../../base/store/store.ts';
import { isoTime } from '../../base/system/text.ts';
import type { Recap, Work } from '../../contract/recap.ts';
import type { Commit } from '../../contract/turns.ts';
import { bareCommand, looseEndsOf } from './loose-ends.ts';
import { hasProduct, type Stretch, stretchesOf } from './stretches.ts';

export interface RecapFilter {
  projectId: string | undefined;
  host: string | undefined;
  branch: string | undefined;
  since: number;
  until: number | undefined;
  limit: number;
}

/** Without those that an amendment replaced. */
function lastingCommits(turns: TurnOutline[]): Commit[] {
  const all = turns.flatMap(({ commits }) => commits);
  return all.filter((_, at) => !all[at + 1]?.amends);
}

export type WorkHead = Pick<Work, 'sessionId' | 'host' | 'title' | 'branch' | 'lastActiveAt'>;

/** `counted` are the turns that fall in the period. Undefined for chatter, and for a timer's or a program's idle runs. */
export function headOf({ sessionId, branch, turns }: Stretch, counted = turns): WorkHead | undefined {
  const last = counted.at(-1);
  const isWork = counted.some(hasProduct) || (counted.some(isByUser) && turns.some(isRequest));
  if (!last || !isWork) return undefined;
  const title = taskTitle(turns) ?? last.title;
  return { sessionId, host: last.host, title, branch, lastActiveAt: isoTime(last.endedAt) };
}

/** The same in full. */
export function workOf(store: Store, stretch: Stretch, counted = stretch.turns): Work | undefined {
  const { sessionId, turns } = stretch;
  const [head, last] = [headOf(stretch, counted), counted.at(-1)];
  if (!head || !last) return undefined;
  const checks = sessionChecks(store, sessionId);
  const isChecked = turns.some(({ id }) => id === checks.last?.turnId);
  return {
    ...head,
    project: (last.projectId && projectById(store, last.projectId)?.name) ?? null,
    projectId: last.projectId,
    origin: turns.some(isByUser) ? 'user' : (turns[0] ?? last).origin,
    turns: counted.length,
    files: new Set(counted.flatMap(({ files }) => files)).size,
    commits: lastingCommits(counted),
    pullRequests: counted.flatMap(({ pullRequests }) => pullRequests),
    verification: checks.verification,
    lastCheck:
      checks.last && isChecked ? { command: bareCommand(checks.last.command), passed: checks.last.passed } : null,
    looseEnds: looseEndsOf(store, stretch, checks),
  };
}

function conditions({ projectId, host, branch }: RecapFilter): string {
  return [
    "NOT undone AND (origin = 'user' OR files != '[]' OR commits != '[]' OR pull_requests != '[]')",
    projectId && 'project_id = @projectId',
    host && 'host = @host',
    branch && 'branch = @branch',
  ]
    .filter(Boolean)
    .join(' AND ');
}

export function recapOf(store: Store, filter: RecapFilter): Recap {
  const { projectId, branch, since, until = Number.MAX_SAFE_INTEGER, limit } = filter;
  const values = { ...filter, until };
  const ids = store.all<{ id: string }>(
    `SELECT session_id AS id FROM turns WHERE started_at BETWEEN @since AND @until AND ${conditions(filter)}
     GROUP BY session_id ORDER BY max(started_at) DESC`,
    values,
  );
  const counts = (turn: TurnOutline) =>
    turn.startedAt >= since && turn.startedAt <= until && (!projectId || turn.projectId === projectId);
  const sessions = ids
    .slice(0, limit)
    .flatMap(({ id }) => stretchesOf(store, id))
    .filter((stretch) => !branch || stretch.branch === branch)
    .flatMap((stretch) => workOf(store, stretch, stretch.turns.filter(counts)) ?? [])
    .sort((left, right) => right.lastActiveAt.localeCompare(left.lastActiveAt));
  const before = `SELECT started_at FROM turns WHERE started_at < @since AND ${conditions(filter)} ORDER BY 1 DESC LIMIT 1`;
  const earlier = sessions.length > 0 ? undefined : store.get<{ started_at: number }>(before, values);
  return {
    since: isoTime(since),
    until: isoTime(filter.until ?? null),
    sessions,
    omitted: Math.max(0, ids.length - limit),
    earlier: isoTime(earlier?.started_at ?? null),
  };
}
