import type { Call, Handlers } from '../../base/operations/handlers.ts';
import { projectById } from '../../base/projects/identity.ts';
import { IN_PROJECT_OR_GLOBAL } from '../../base/projects/sql.ts';
import { newId } from '../../base/system/ids.ts';
import type { Period } from '../../contract/insight-fields.ts';
import type { Scope } from '../../contract/operation.ts';
import { agentName, callingAgent } from './agent-names.ts';
import { isRegistered, listAgents, registerAgent, reportAgents } from './agents.ts';
import { evolutionReport } from './evolution-report.ts';
import { confirmReuse, dismissReuse, HAS_STATUS, readReuses, reopenReuse, reportReuse, toReuse } from './experience.ts';
import { findIdeas, generateIdeas, toIdea } from './ideas.ts';
import { analyzeMemory } from './memory-health.ts';
import { phase0Markdown, phase0Report, phase0Summary } from './phase0.ts';
import { projectToRead, projectToWrite } from './project-scope.ts';
import { recurringErrors } from './recurring-errors.ts';
import { routeTask } from './routing.ts';
import { periodStart, spanOf } from './rows.ts';
import { readStats } from './stats.ts';
import { subscribe, takeDigest } from './subscriptions.ts';
import { ingestTrace } from './traces.ts';

const IMPORTED_SUGGESTIONS_SHOWN = 20;

function readScope(call: Call, input: Scope & { period?: Period }) {
  const project = projectToRead(call, input);
  const span = spanOf(project, periodStart(input.period ?? 'all', call.mio.machine.now()));
  return { project, name: project?.name ?? null, span };
}

export const insightHandlers = {
  'insights.stats': (input, call) => readStats(call.mio, projectToRead(call, input), input.period),
  'insights.errors': (input, call) => ({ errors: recurringErrors(call.mio, readScope(call, input).span, input.limit) }),
  async 'insights.diff'(input, call) {
    const { diffSession } = await import('./session-diff.ts');
    return diffSession(call, readScope(call, input).span, input.sessionId, input.ref);
  },

  'memory.analyze': (input, call) => analyzeMemory(call, projectToRead(call, input), input),

  'traces.ingest': ingestTrace,
  'traces.subscribe'(input, call) {
    const subscription = subscribe(input, call);
    return { subscribed: true, subscription, project: subscription.project };
  },
  'traces.digest': takeDigest,
  'task.recordOutcome'({ outcome, task = '', summary = '', verification = '', agentId, traceId, project }, call) {
    const agent = agentId ?? callingAgent(call.caller);
    const payload = { task, summary, verification };
    const trace = { trace_id: traceId ?? newId('task'), event_type: 'task_outcome', outcome, payload, agent, project };
    const recorded = ingestTrace(trace, call);
    return { ...recorded, agentUpdated: isRegistered(call.mio.store, projectToWrite(call, project).id, agent) };
  },
  'task.route': routeTask,

  'experience.reuse'(input, call) {
    const project = projectToWrite(call, input.project);
    const evidence = toReuse(call.mio.store, reportReuse(call.mio, project.id, input));
    return { recorded: true, evidence, phase0: phase0Summary(call.mio, project) };
  },
  'experience.confirm'(input, { mio, caller }) {
    const row = confirmReuse(mio, input, caller.door === 'mcp' ? 'agent' : 'user');
    const project = projectById(mio.store, row.project_id ?? '') ?? null;
    return { confirmed: true, evidence: toReuse(mio.store, row), phase0: phase0Summary(mio, project) };
  },
  'experience.dismiss'({ id }, { mio }) {
    dismissReuse(mio, id);
    return { id };
  },
  'experience.reopen'({ id }, { mio }) {
    reopenReuse(mio, id);
    return { id };
  },
  'experience.list'({ status, targetAgent, limit, ...scope }, call) {
    const { name, span } = readScope(call, scope);
    const rows = readReuses(call.mio.store, span)
      .filter(HAS_STATUS[status])
      .filter(
        (row) => !targetAgent || agentName(row.target_agent.toLowerCase()) === agentName(targetAgent.toLowerCase()),
      );
    const records = rows.slice(0, limit).map((row) => toReuse(call.mio.store, row));
    return { project: name, status, count: records.length, total: rows.length, records };
  },
  'phase0.report'({ format, ...scope }, call) {
    const report = phase0Report(call.mio, projectToRead(call, scope));
    return format === 'json' ? report : { ...report, format, markdown: phase0Markdown(report) };
  },

  'agent.register': (input, call) => registerAgent(call.mio, projectToWrite(call, input.project).id, input),
  'agent.list'(scope, call) {
    // Unlike the other reports, the old tool listed the agents of every project unless one was named.
    const agents = listAgents(call.mio.store, projectToRead(call, { ...scope, all: true }));
    return { count: agents.length, agents };
  },
  'agent.report'({ agentId, ...scope }, call) {
    const { project, name } = readScope(call, scope);
    const reports = reportAgents(call.mio, project, agentId);
    return { project: name, count: reports.length, reports };
  },

  'evolution.report': (input, call) => evolutionReport(call, projectToRead(call, input), input.period),
  async 'evolution.suggest'(input, call) {
    const { project, name, span } = readScope(call, input);
    const { suggestions } = await evolutionReport(call, project, input.period);
    const saved = call.mio.store.all<{ record: string }>(
      `SELECT record FROM legacy_records WHERE kind = 'suggestion' AND ${IN_PROJECT_OR_GLOBAL} AND created_at >= @since
       ORDER BY created_at DESC LIMIT ${IMPORTED_SUGGESTIONS_SHOWN}`,
      span,
    );
    return {
      project: name,
      count: suggestions.length,
      suggestions,
      imported: saved.map(({ record }) => JSON.parse(record)),
    };
  },

  async 'idea.generate'(input, call) {
    const project = projectToWrite(call, input.project);
    const ideas = await generateIdeas(call, project, input);
    return { project: project.name, goal: ideas[0]?.goal ?? '', count: ideas.length, ideas };
  },
  'idea.list'(input, call) {
    const { name, span } = readScope(call, input);
    const rows = findIdeas(call.mio.store, span, input);
    const ideas = rows.slice(0, input.limit).map((row) => toIdea(call.mio.store, row));
    return { project: name, count: ideas.length, total: rows.length, ideas };
  },
} satisfies Handlers;
