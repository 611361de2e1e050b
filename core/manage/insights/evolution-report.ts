import type { Call } from '../../base/operations/handlers.ts';
import { isoTime } from '../../base/system/text.ts';
import type { EvolutionReport } from '../../contract/insight-advice.ts';
import type { Period } from '../../contract/insight-fields.ts';
import { activityByAgent, countOf, readTallies, taskRecord } from './activity.ts';
import { agentName } from './agent-names.ts';
import { reusesInvolving } from './agents.ts';
import { readReuses } from './experience.ts';
import { isTooShort, surveyNotes } from './memory-health.ts';
import { isPending, isVerified, type ReuseRow } from './reuse-rows.ts';
import { countBy, type NamedScope, percent, periodStart, spanOf, sum } from './rows.ts';
import { suggest } from './suggestions.ts';

function reusePaths(reuses: ReuseRow[]): EvolutionReport['crossAgentPatterns'] {
  const pairOf = (row: ReuseRow) =>
    JSON.stringify([row.source_agent, row.target_agent].map((name) => agentName(name) ?? name));
  return [...Map.groupBy(reuses, pairOf)]
    .map(([pair, group]) => {
      const [from, to]: [string, string] = JSON.parse(pair);
      const counts = { verified: group.filter(isVerified).length, improved: sum(group, (row) => row.outcome_improved) };
      return { type: 'reuse_path' as const, from, to, total: group.length, ...counts };
    })
    .filter(({ from, to }) => from !== to)
    .sort((a, b) => b.verified - a.verified || b.total - a.total);
}

export async function evolutionReport(call: Call, project: NamedScope, period: Period): Promise<EvolutionReport> {
  const { store, machine } = call.mio;
  const span = spanOf(project, periodStart(period, machine.now()));
  const tallies = readTallies(store, span);
  const agents = activityByAgent(store, span, tallies);
  const reuses = readReuses(store, span);
  const { notes, groups } = await surveyNotes(call, project);
  const recentNotes = notes.filter(({ created_at }) => created_at >= span.since);
  const shortContent = recentNotes.filter(isTooShort).length;
  const { total, successRate, verification, evidence } = taskRecord(tallies);
  return {
    project: project?.name ?? null,
    generatedAt: isoTime(machine.now()),
    period,
    ecosystem: {
      agents: agents.length,
      totalTasks: total,
      successRate,
      verification,
      evidence,
      totalMemories: recentNotes.length,
      totalReuses: reuses.length,
      verifiedReuses: reuses.filter(isVerified).length,
      pendingReuses: reuses.filter(isPending).length,
    },
    agentPerformance: agents
      .map(({ agent, tallies, registrations, lastAt }) => ({
        agentId: agent,
        tasks: taskRecord(tallies),
        memories: countOf(tallies, { type: 'note' }),
        verifiedReuses: reusesInvolving(reuses, agent).filter(isVerified).length,
        registered: registrations.length > 0,
        lastActive: isoTime(lastAt),
      }))
      .sort(
        ({ tasks: a }, { tasks: b }) =>
          (b.verification.passRate ?? -1) - (a.verification.passRate ?? -1) || b.total - a.total,
      ),
    crossAgentPatterns: reusePaths(reuses),
    memoryHealth: {
      total: recentNotes.length,
      byKind: countBy(recentNotes, ({ kind }) => kind),
      shortContent,
      // Every note in Mio has a kind.
      missingKind: 0,
      qualityScore: 100 - percent(shortContent, recentNotes.length),
    },
    suggestions: suggest(call.mio, { span, agents, reuses, notes, duplicates: groups }),
  };
}
