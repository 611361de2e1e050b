import { IN_PROJECT, IN_PROJECT_OR_GLOBAL } from '../../base/projects/sql.ts';
import type { Store } from '../../base/store/store.ts';
import { plural } from '../../base/system/text.ts';
import { toHostName } from '../../contract/host-names.ts';
import type { TaskRecord } from '../../contract/insight-agents.ts';
import { agentName } from './agent-names.ts';
import { percent, type Span, sum } from './rows.ts';
import { IS_UNOBSERVED } from './traces.ts';

/** Fewer turns with a check say nothing about an agent. */
export const MIN_SAMPLE = 5;

/** A number of like things that one agent did. */
export interface Tally {
  agent: string | null;
  type: 'task' | 'event' | 'note';
  outcome: string | null;
  verification: string | null;
  count: number;
  lastAt: number;
}

export interface Registration {
  id: string;
  agent: string;
  project: string | null;
  host_type: string;
  capabilities: string;
  session_count: number;
  extra: string | null;
  created_at: number;
  last_seen_at: number;
}

export interface AgentActivity {
  agent: string;
  tallies: Tally[];
  /** One for each project, the latest first. */
  registrations: Registration[];
  lastAt: number;
}

/** Observed turns, reported events and notes, counted together. */
export function readTallies(store: Store, span: Span): Tally[] {
  return store
    .all<Tally>(
      `WITH observed AS MATERIALIZED (
         SELECT host, outcome, verification, count(*) AS count, sum(tool_errors) AS errors,
           max(coalesce(ended_at, started_at)) AS lastAt
         FROM turns WHERE ${IN_PROJECT} AND started_at >= @since GROUP BY 1, 2, 3)
       SELECT host AS agent, 'task' AS type, outcome, verification, iif(outcome = 'unfinished', 0, count) AS count, lastAt
       FROM observed
       UNION ALL SELECT host, 'event', 'error', NULL, errors, lastAt FROM observed
       UNION ALL SELECT agent, iif(event_type = 'task_outcome', 'task', 'event'), outcome, NULL, count(*),
         max(created_at)
       FROM traces WHERE ${IN_PROJECT} AND created_at >= @since AND ${IS_UNOBSERVED} GROUP BY 1, 2, 3
       UNION ALL SELECT host, 'note', NULL, NULL, count(*), max(created_at)
       FROM notes WHERE ${IN_PROJECT_OR_GLOBAL} AND created_at >= @since AND archived_at IS NULL GROUP BY 1`,
      span,
    )
    .map((tally) => ({ ...tally, agent: agentName(tally.agent) }));
}

export function countOf(tallies: Tally[], like: Partial<Tally>): number {
  const keys = Object.keys(like) as (keyof Tally)[];
  return sum(tallies, (tally) => (keys.every((key) => tally[key] === like[key]) ? tally.count : 0));
}

export function taskRecord(tallies: Tally[]): TaskRecord {
  const tasks = (like: Partial<Tally>) => countOf(tallies, { type: 'task', ...like });
  const [total, success] = [tasks({}), tasks({ outcome: 'success' })];
  const passed = tasks({ verification: 'passed' });
  const failed = tasks({ verification: 'failed' });
  const stale = tasks({ verification: 'stale' });
  const sampleSize = passed + failed + stale;
  const passRate = sampleSize < MIN_SAMPLE ? null : percent(passed, sampleSize);
  return {
    total,
    success,
    failure: tasks({ outcome: 'failure' }),
    successRate: percent(success, total),
    verification: { passed, failed, stale, sampleSize, passRate },
    evidence:
      passRate === null
        ? `not enough evidence: ${plural(sampleSize, 'turn')} ran a check, ${MIN_SAMPLE} needed`
        : `${passed} of ${sampleSize} checked turns passed (${passRate}%)`,
  };
}

/** The latest first. An imported note's source can be any word, so notes alone make an agent only of a known host. */
export function activityByAgent(store: Store, span: Span, tallies: Tally[]): AgentActivity[] {
  const registrations = store
    .all<Registration>(
      `SELECT *, (SELECT name FROM projects WHERE id = project_id) AS project FROM registered_agents
       WHERE ${IN_PROJECT} ORDER BY last_seen_at DESC`,
      span,
    )
    .map((row) => ({ ...row, agent: agentName(row.agent) ?? row.agent }));
  const seen = tallies.flatMap(({ agent, type }) => (agent && (type !== 'note' || toHostName(agent)) ? agent : []));
  return [...new Set([...seen, ...registrations.map(({ agent }) => agent)])]
    .map((agent) => {
      const own = tallies.filter((tally) => tally.agent === agent);
      const registered = registrations.filter((row) => row.agent === agent);
      const lastAt = Math.max(registered[0]?.last_seen_at ?? 0, ...own.map((tally) => tally.lastAt));
      return { agent, tallies: own, registrations: registered, lastAt };
    })
    .sort((a, b) => b.lastAt - a.lastAt);
}
