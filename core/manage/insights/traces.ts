import type { TurnRow } from '../../agents/turns/rows.ts';
import type { Call } from '../../base/operations/handlers.ts';
import { PROJECT_NAME } from '../../base/projects/sql.ts';
import { redact, redactJson } from '../../base/redaction/redact.ts';
import { extraFields } from '../../base/store/extra-fields.ts';
import { newId } from '../../base/system/ids.ts';
import { clip, isoTime } from '../../base/system/text.ts';
import { HOUR_MS } from '../../base/system/time.ts';
import { MioError } from '../../contract/errors.ts';
import type { Reuse } from '../../contract/insight-experience.ts';
import type { Trace } from '../../contract/insight-traces.ts';
import type { Unworded } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';
import type { ParsedInput } from '../../contract/operations.ts';
import type { TurnStep } from '../../contract/turns.ts';
import { agentName, callingAgent } from './agent-names.ts';
import { claimReuse, toReuse } from './experience.ts';
import { projectToWrite } from './project-scope.ts';

const MAX_PAYLOAD_CHARACTERS = 1_000_000;
const SUMMARY_CHARACTERS = 300;

export interface TraceRow extends Omit<Trace, 'timestamp' | 'payload'> {
  payload: string;
  extra: string | null;
  created_at: number;
  stored_at: number;
}

export const SELECT_TRACES = `SELECT *, ${PROJECT_NAME} FROM traces`;

/** The old observer and Mio may have read the same session. Mio's turns then stand for it. */
export const IS_UNOBSERVED = 'NOT EXISTS (SELECT 1 FROM turns WHERE turns.session_id = traces.session_id)';

export function toTrace(row: TraceRow): Trace {
  const { id, trace_id, event_type, outcome, agent, host, project } = row;
  const own = { id, timestamp: isoTime(row.created_at), trace_id, event_type, outcome, agent, host, project };
  return { ...extraFields(row.extra), ...own, payload: JSON.parse(row.payload) };
}

export interface Failure {
  /** The position among the turn's steps. */
  at: number;
  tool: string;
  command?: string;
  exitCode?: number | null;
  error: string;
}

export function failuresOf(steps: string): Failure[] {
  return (JSON.parse(steps) as TurnStep[]).flatMap((step, at): Failure[] => {
    if (step.type === 'tool-error') return [{ at, tool: step.tool, error: step.error }];
    if (step.type === 'edit' || !(step.exitCode || step.error)) return [];
    return [{ at, tool: 'shell', command: step.command, exitCode: step.exitCode, error: step.error ?? '' }];
  });
}

/** An `error` for each failed tool call, and a `task_outcome` once the turn has ended. */
export function tracesOfTurn(turn: TurnRow): Trace[] {
  const { id, host, project, outcome } = turn;
  const common = { timestamp: isoTime(turn.ended_at ?? turn.started_at), trace_id: id, agent: host, host, project };
  const origin = { host, project, sessionId: turn.session_id, turnId: id };
  const errors = failuresOf(turn.steps).map(({ at, ...failure }) => ({
    id: `${id}:${at}`,
    ...common,
    event_type: 'error',
    outcome: 'error',
    payload: { ...origin, status: 'failed', ...failure },
  }));
  if (outcome === 'unfinished') return errors;
  const payload = {
    ...origin,
    toolCalls: turn.tool_calls,
    errors: turn.tool_errors,
    task: turn.title,
    summary: clip(turn.answer, SUMMARY_CHARACTERS),
    verification: turn.verification,
  };
  return [...errors, { id, ...common, event_type: 'task_outcome', outcome, payload }];
}

function storedPayload(payload: unknown): string {
  if (JSON.stringify(payload).length <= MAX_PAYLOAD_CHARACTERS) return JSON.stringify(redactJson(payload));
  throw new MioError('limit_exceeded', say('The payload is over 1,000,000 characters.'));
}

export function ingestTrace(
  input: ParsedInput<'traces.ingest'>,
  call: Call,
): { recorded: true; event: Trace; autoClaims?: Unworded<Reuse>[] } {
  const { store, machine } = call.mio;
  const payload = storedPayload(input.payload ?? {});
  const project = projectToWrite(call, input.project);
  const now = machine.now();
  const row = {
    id: newId('trace'),
    trace_id: redact(input.trace_id),
    event_type: redact(input.event_type).toLowerCase(),
    outcome: input.outcome ? redact(input.outcome).toLowerCase() : null,
    agent: redact(agentName(input.agent) ?? callingAgent(call.caller)),
    host: redact(input.host ?? call.caller.door),
    payload,
  };
  store.write('insights', () =>
    store.run(
      `INSERT INTO traces (id, project_id, trace_id, event_type, outcome, payload, agent, host, created_at, stored_at)
       VALUES (@id, @projectId, @trace_id, @event_type, @outcome, @payload, @agent, @host, @now, @now)`,
      { ...row, projectId: project.id, now },
    ),
  );
  const event = toTrace({ ...row, project: project.name, extra: null, created_at: now, stored_at: now });
  const claims = row.event_type === 'task_outcome' ? claimReuse(store, now - HOUR_MS) : [];
  const autoClaims = claims.filter(({ trace_id }) => trace_id === row.trace_id).map((claim) => toReuse(store, claim));
  return { recorded: true, event, ...(autoClaims.length > 0 && { autoClaims }) };
}
