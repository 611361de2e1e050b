import type { Call } from '../../base/operations/handlers.ts';
import { IN_PROJECT } from '../../base/projects/sql.ts';
import type { Store } from '../../base/store/store.ts';
import { plural } from '../../base/system/text.ts';
import { hostLabel } from '../../contract/host-names.ts';
import type { AgentStanding, Route, RoutedMemory } from '../../contract/insight-agents.ts';
import type { SearchResult } from '../../contract/memory.ts';
import { type Unworded, verbatim } from '../../contract/message.ts';
import type { ParsedInput } from '../../contract/operations.ts';
import { termSet } from '../../memory/terms/similarity.ts';
import { MIN_SAMPLE } from './activity.ts';
import { reuseEvidence, verifiedReusesOf } from './experience.ts';
import { projectToRead } from './project-scope.ts';
import { recallIn } from './quotations.ts';
import type { ReuseRow } from './reuse-rows.ts';
import { percent, type Span, spanOf, sum } from './rows.ts';

/** Agents and their models change, so only the latest checked turns count. A prompt names its task at the start. */
const MAX_TURNS = 3000;
const TASK_CHARACTERS = 500;

/** Two terms in common, and a third of the shorter text. */
function isSimilarTask(task: Set<string>, prompt: Set<string>): boolean {
  const shared = [...task].filter((term) => prompt.has(term)).length;
  return shared >= (task.size > 1 ? 2 : 1) && 3 * shared >= Math.min(task.size, prompt.size);
}

/** The low end of Wilson's 95% interval, by which 45 of 50 beats 5 of 5. */
function assuredRate({ passed, total }: AgentStanding): number {
  const z = 1.96;
  return (passed + (z * z) / 2 - z * Math.sqrt((passed * (total - passed)) / total + (z * z) / 4)) / (total + z * z);
}

/** The best first. */
function standings(store: Store, span: Span, task: string): AgentStanding[] {
  const terms = termSet(task.slice(0, TASK_CHARACTERS));
  const similar = store
    .all<{ host: string; prompt: string; passed: number }>(
      `SELECT host, substr(prompt, 1, ${TASK_CHARACTERS}) AS prompt, verification = 'passed' AS passed FROM turns
       WHERE ${IN_PROJECT} AND verification != 'unchecked' AND outcome != 'unfinished'
       ORDER BY started_at DESC LIMIT ${MAX_TURNS}`,
      span,
    )
    .filter(({ prompt }) => isSimilarTask(terms, termSet(prompt)));
  return [...Map.groupBy(similar, ({ host }) => host)]
    .map(([agent, turns]) => {
      const passed = sum(turns, (turn) => turn.passed);
      return { agent, total: turns.length, passed, successRate: percent(passed, turns.length) };
    })
    .sort((a, b) => assuredRate(b) - assuredRate(a));
}

const recordOf = ({ agent, passed, total }: AgentStanding) =>
  `${hostLabel(agent)} passed its checks in ${passed} of ${total}`;

function recommend(agents: AgentStanding[]): Pick<Unworded<Route>, 'recommendation' | 'agentHealth'> {
  const rated = agents.filter(({ total }) => total >= MIN_SAMPLE);
  const degraded = rated.filter(({ passed, total }) => 2 * passed < total);
  const [first, second] = rated.filter((standing) => !degraded.includes(standing));
  const best = first && (!second || assuredRate(first) > assuredRate(second)) ? first : null;
  const sampleSize = sum(agents, ({ total }) => total);
  const records = `On similar tasks, ${rated.map(recordOf).join('; ')}.`;
  const reason = best
    ? `Prefer ${hostLabel(best.agent)}. ${records}`
    : rated.length > 0
      ? `There is not enough evidence to prefer an agent. ${records}`
      : `There is not enough evidence: ${plural(sampleSize, 'similar turn')} ran a check, and an agent needs ${MIN_SAMPLE}.`;
  return {
    recommendation: { agent: best?.agent ?? null, sampleSize, reason },
    agentHealth: { best, degraded, agents },
  };
}

function toMemory(result: SearchResult, reuses: ReuseRow[]): Unworded<RoutedMemory> {
  const { id, type, kind = type, content, host, timestamp, tags = [], project } = result;
  const evidence = reuseEvidence(reuses);
  return {
    id,
    type,
    kind,
    content: verbatim(content),
    host,
    timestamp,
    tags,
    project,
    scope: project ? 'project' : 'global',
    evidence,
  };
}

export async function routeTask(input: ParsedInput<'task.route'>, call: Call): Promise<Unworded<Route>> {
  const { store } = call.mio;
  const { task, scope, limit } = input;
  const project = projectToRead(call, input);
  const results = await recallIn(call, project, {
    query: task,
    limit: 2 * limit,
    scope: scope === 'global' ? scope : undefined,
  });
  const found = results.map((result) => ({ result, reuses: verifiedReusesOf(store, result.id) }));
  const { proven = [], related = [] } = Object.groupBy(found, ({ reuses }) =>
    reuses.length > 0 ? 'proven' : 'related',
  );
  const routes = proven.slice(0, limit).map(({ result, reuses }) => ({
    experienceId: result.id,
    reuseCount: reuses.length,
    confirmed: reuses.some((row) => row.confirmed_at !== null),
    sourceAgents: [...new Set(reuses.map((row) => row.source_agent))],
    targetAgents: [...new Set(reuses.map((row) => row.target_agent))],
    score: result.score,
    memory: toMemory(result, reuses),
  }));
  const relatedMemories = related.slice(0, limit).map(({ result }) => toMemory(result, []));
  const { recommendation, agentHealth } = recommend(
    standings(store, spanOf(scope === 'project' ? project : null), task),
  );
  const reading = routes[0] ? ` Start from ${routes[0].experienceId}, which has helped before.` : '';
  return {
    task,
    project: project?.name ?? null,
    scope,
    recommendation,
    agentHealth,
    count: routes.length,
    routes,
    relatedMemories,
    summary: {
      verifiedRoutes: routes.length,
      relatedMemories: relatedMemories.length,
      routingSignal: recommendation.agent && recommendation.reason,
      suggestion: recommendation.reason + reading,
    },
  };
}
