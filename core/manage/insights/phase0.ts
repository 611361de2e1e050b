import type { Mio } from '../../base/store/mio.ts';
import { isoTime } from '../../base/system/text.ts';
import { DAY_MS, HOUR_MS } from '../../base/system/time.ts';
import type { Phase0Report, Phase0Summary } from '../../contract/insight-experience.ts';
import { activityByAgent, countOf, readTallies, type Tally } from './activity.ts';
import { agentName } from './agent-names.ts';
import { HAS_STATUS, readReuses } from './experience.ts';
import { isVerified } from './reuse-rows.ts';
import { type NamedScope, spanOf, sum } from './rows.ts';

const ACTIVE_WITHIN_MS = 7 * DAY_MS;

const eventCount = (tallies: Tally[]) => countOf(tallies, { type: 'task' }) + countOf(tallies, { type: 'event' });

function outcomesOf(tallies: Tally[]): Phase0Report['metrics']['outcomeByStatus'] {
  const count = (outcome: string) => countOf(tallies, { outcome });
  const named = {
    success: count('success'),
    failure: count('failure'),
    error: count('error'),
    aborted: count('aborted'),
    retry: count('retry'),
  };
  return { ...named, other: eventCount(tallies) - sum(Object.values(named), Number) };
}

export function phase0Report({ store, machine }: Mio, project: NamedScope): Phase0Report {
  const now = machine.now();
  const span = spanOf(project);
  const tallies = readTallies(store, span);
  const reuses = readReuses(store, span);
  const verified = reuses.filter(isVerified);
  const agentCoverage = activityByAgent(store, span, tallies).map(({ agent, tallies, lastAt }) => {
    const sources = { memory: countOf(tallies, { type: 'note' }), trace: eventCount(tallies) };
    return {
      agent,
      memoryRecords: sources.memory,
      traceEvents: sources.trace,
      taskOutcomes: countOf(tallies, { type: 'task' }),
      verifiedReuseAsTarget: verified.filter((row) => agentName(row.target_agent) === agent).length,
      lastActiveAt: isoTime(lastAt),
      lastActiveHoursAgo: Math.max(0, Math.round((now - lastAt) / HOUR_MS)),
      active: now - lastAt < ACTIVE_WITHIN_MS,
      dataSources: Object.entries(sources).flatMap(([name, count]) => (count > 0 ? name : [])),
    };
  });
  const named = reuses.flatMap((row) => [row.source_agent, row.target_agent].flatMap((name) => agentName(name) ?? []));
  const hosts = [...new Set([...agentCoverage.map(({ agent }) => agent), ...named])].sort();
  const crossing = reuses.filter((row) => agentName(row.source_agent) !== agentName(row.target_agent));
  const metrics = {
    memoryRecords: countOf(tallies, { type: 'note' }),
    traceEvents: eventCount(tallies),
    taskOutcomes: countOf(tallies, { type: 'task' }),
    experienceReuseRecords: reuses.length,
    autoClaimedReuse: reuses.filter(HAS_STATUS.auto_claim).length,
    confirmedReuse: reuses.filter(HAS_STATUS.confirmed).length,
    pendingAutoClaims: reuses.filter(HAS_STATUS.pending).length,
    claimedReuse: sum(reuses, (row) => row.reuse),
    behaviorChangedReuse: sum(reuses, (row) => row.behavior_changed),
    outcomeImprovedReuse: sum(reuses, (row) => row.outcome_improved),
    verifiedReuse: verified.length,
    hostCount: hosts.length,
    activeHostCount: agentCoverage.filter(({ active }) => active).length,
    hosts,
    crossAgentPairs: [...new Set(crossing.map((row) => `${row.source_agent} -> ${row.target_agent}`))],
    outcomeByStatus: outcomesOf(tallies),
    agentCoverage,
  };
  const criteria = (
    [
      ['hosts', 'Hosts', metrics.hostCount, 2],
      ['tasks', 'Task outcomes', metrics.taskOutcomes, 20],
      ['verified_reuse', 'Verified reuses', metrics.verifiedReuse, 5],
      ['measurable_improvement', 'Reuses that improved the outcome', metrics.outcomeImprovedReuse, 1],
    ] as const
  ).map(([key, label, current, required]) => ({ key, label, current, required, passed: current >= required }));
  const hasStarted = metrics.memoryRecords + metrics.traceEvents + reuses.length > 0;
  const status = criteria.every(({ passed }) => passed) ? 'passed' : hasStarted ? 'in_progress' : 'not_started';
  return { project: project?.name ?? null, generatedAt: isoTime(now), status, criteria, metrics };
}

export function phase0Summary(mio: Mio, project: NamedScope): Phase0Summary {
  const { status, criteria } = phase0Report(mio, project);
  const remaining = criteria.flatMap(({ passed, ...gate }) =>
    passed ? [] : { ...gate, gap: gate.required - gate.current },
  );
  return { status, passed: remaining.length === 0, remaining };
}

export function phase0Markdown({ project, status, criteria, metrics }: Phase0Report): string {
  return [
    `# Phase 0 report: ${project ?? 'all projects'}`,
    '',
    `Status: ${status}`,
    '',
    '| Gate | Now | Required | Passed |',
    '|---|---|---|---|',
    ...criteria.map((gate) => `| ${gate.label} | ${gate.current} | ${gate.required} | ${gate.passed ? 'yes' : 'no'} |`),
    '',
    `- Hosts: ${metrics.hosts.join(', ') || 'none'}`,
    `- Reuse between agents: ${metrics.crossAgentPairs.join(', ') || 'none'}`,
    `- Claims awaiting confirmation: ${metrics.pendingAutoClaims}`,
  ].join('\n');
}
