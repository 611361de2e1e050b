import type { Call } from '../../base/operations/handlers.ts';
import { IN_PROJECT } from '../../base/projects/sql.ts';
import type { Store } from '../../base/store/store.ts';
import { clip, oneLine } from '../../base/system/text.ts';
import type { Trace } from '../../contract/insight-traces.ts';
import type { OldPolicy } from '../../contract/legacy-tools.ts';
import { type Unworded, worded } from '../../contract/message.ts';
import type { ParsedInput } from '../../contract/operations.ts';
import type { PolicyAdvice, Risk } from '../../contract/recall.ts';
import { termSet } from '../../memory/terms/similarity.ts';
import { projectToRead } from '../insights/project-scope.ts';
import { isKnownProject } from '../insights/quotations.ts';
import { countBy, type Span, spanOf } from '../insights/rows.ts';
import { payloadText } from '../insights/subscriptions.ts';
import { IS_UNOBSERVED, SELECT_TRACES, type TraceRow, toTrace } from '../insights/traces.ts';
import { toOldMemory } from './old-memory.ts';

const MAX_TRACES = 2000;
const FAILURES = new Set(['failure', 'error', 'aborted', 'retry']);
const RISING_RISK: Risk[] = ['unknown', 'low', 'moderate', 'high'];

const outcomeOf = (trace: Trace) => trace.outcome ?? 'unknown';

/** The latest reported events whose values hold at least half of the action's terms. */
function reportedAbout(store: Store, span: Span, action: string): Trace[] {
  const terms = [...termSet(action)];
  return store
    .all<TraceRow>(
      `${SELECT_TRACES} WHERE ${IN_PROJECT} AND ${IS_UNOBSERVED} ORDER BY created_at DESC LIMIT ${MAX_TRACES}`,
      span,
    )
    .map(toTrace)
    .filter(({ payload }) => {
      const present = termSet(payloadText(payload).slice(0, 2000));
      const shared = terms.filter((term) => present.has(term)).length;
      return shared >= (terms.length > 1 ? 2 : 1) && 2 * shared >= terms.length;
    });
}

function riskOf(failures: number, total: number): Risk {
  if (total === 0) return 'unknown';
  return failures / total >= 0.4 ? 'high' : failures / total >= 0.2 ? 'moderate' : 'low';
}

export async function checkOldPolicy(input: ParsedInput<'legacy.policy'>, call: Call): Promise<Unworded<OldPolicy>> {
  const { store } = call.mio;
  const project = projectToRead(call, input);
  const isKnown = !project || isKnownProject(store, project);
  const where = project && isKnown ? { project: project.root ?? project.id } : { all: true };
  const checked = await call.invoke('policy.check', { action: input.action, ...where }, 'unworded');
  const { action, warnings, ...advice } = worded<PolicyAdvice>(checked);
  const history = isKnown ? advice.history : { runs: 0, failures: 0, recentFailures: [], fix: null };
  const reported = reportedAbout(store, spanOf(project), action);
  const failed = reported.filter((trace) => FAILURES.has(outcomeOf(trace)));
  const [total, failures] = [history.runs + reported.length, history.failures + failed.length];
  const ownRisk = isKnown || warnings.length > 0 ? advice.risk : 'unknown';
  const reportedRisk = reported.length > 0 ? riskOf(failures, total) : 'unknown';
  const reportsWeighMore = RISING_RISK.indexOf(reportedRisk) > RISING_RISK.indexOf(ownRisk);
  const riskLevel = reportsWeighMore ? reportedRisk : ownRisk;
  const suggestion = reportsWeighMore ? `${failures} of ${total} recorded attempts at this failed.` : advice.advice;
  const failureExamples = [
    ...history.recentFailures.map(({ turnId, host, command, error, timestamp }) => {
      return {
        trace_id: turnId,
        event_type: 'error',
        outcome: 'error',
        timestamp,
        agent: host,
        summary: `${command}: ${error}`,
      };
    }),
    ...failed.map(({ trace_id, event_type, outcome, timestamp, agent, payload }) => {
      return { trace_id, event_type, outcome, timestamp, agent, summary: payloadText(payload) };
    }),
  ]
    .slice(0, 3)
    .map((example) => ({ ...example, summary: clip(oneLine(example.summary), 200) }));
  const related = advice.notes.filter((note) => isKnown || !note.project).map((note) => toOldMemory(store, note));
  const saferAlternatives = [
    ...warnings.map(({ safer }) => ({ memoryId: null, reuseCount: 0, content: safer })),
    ...(history.fix ? [{ memoryId: history.fix.id, reuseCount: 0, content: history.fix.summary }] : []),
    ...related.flatMap(({ id, content, evidence }) =>
      evidence ? { memoryId: id, reuseCount: evidence.reuseCount, content } : [],
    ),
  ];
  const outcomeCounts = countBy(reported, outcomeOf);
  for (const [outcome, count] of Object.entries({
    success: history.runs - history.failures,
    error: history.failures,
  })) {
    if (count > 0) outcomeCounts[outcome] = (outcomeCounts[outcome] ?? 0) + count;
  }
  const isRisky = riskLevel === 'high' || riskLevel === 'moderate';
  return {
    action,
    project: project?.name ?? null,
    total,
    failures,
    risk: total > 0 ? Number((failures / total).toFixed(3)) : null,
    riskLevel,
    outcomeCounts,
    failureExamples,
    suggestion,
    guidance: {
      level: saferAlternatives.length > 0 ? 'actionable' : riskLevel === 'unknown' ? 'none' : 'advisory',
      rationale: suggestion,
      saferAlternatives,
      verificationSteps: isRisky ? ['Know how to undo it first, and run a check afterwards.'] : [],
      avoid: riskLevel === 'high' ? failureExamples.map(({ summary }) => summary) : [],
      hardGate: false,
    },
    related_memories: related,
    warnings: checked.warnings,
  };
}
