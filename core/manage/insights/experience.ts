import { IN_PROJECT, PROJECT_NAME } from '../../base/projects/sql.ts';
import { redact, redactJson } from '../../base/redaction/redact.ts';
import { extraFields } from '../../base/store/extra-fields.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { newId } from '../../base/system/ids.ts';
import { isoTime } from '../../base/system/text.ts';
import { HOUR_MS } from '../../base/system/time.ts';
import { MioError } from '../../contract/errors.ts';
import type { Reuse, ReuseStatus } from '../../contract/insight-experience.ts';
import type { Unworded } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';
import type { ParsedInput } from '../../contract/operations.ts';
import { quote } from './quotations.ts';
import { isPending, isVerified, type ReuseRow, recountReuse } from './reuse-rows.ts';
import type { Span } from './rows.ts';

const SELECT_REUSES = `SELECT *, ${PROJECT_NAME} FROM reuses WHERE dismissed_at IS NULL`;

/**
 * Recalls to another agent, each with the work that went well within the hour: a turn whose check passed, or a task
 * reported as a success. A memory is claimed for an agent again only after the user has confirmed the earlier claim.
 */
const UNCLAIMED = `
WITH recalled AS (
  SELECT record_id, project_id, host, session_id, created_at, coalesce(
    (SELECT host FROM notes WHERE id = record_id),
    (SELECT host FROM turns WHERE id = record_id),
    (SELECT host FROM fixes WHERE id = record_id)) AS author
  FROM recalls WHERE created_at >= @since AND NOT EXISTS (
    SELECT 1 FROM reuses WHERE experience_id = record_id AND target_agent = recalls.host AND source = 'auto_claim'
      AND (confirmed_at IS NULL OR confirmed_at >= recalls.created_at))
), followed AS (
  SELECT *, coalesce(
    CASE WHEN EXISTS (SELECT 1 FROM turns WHERE session_id = recalled.session_id) THEN (
      SELECT id FROM turns WHERE session_id = recalled.session_id AND started_at <= recalled.created_at + ${HOUR_MS}
        AND verification = 'passed' AND ended_at >= recalled.created_at ORDER BY started_at LIMIT 1
    ) ELSE (
      SELECT id FROM turns WHERE project_id = recalled.project_id AND host = recalled.host
        AND started_at BETWEEN recalled.created_at - ${6 * HOUR_MS} AND recalled.created_at + ${HOUR_MS}
        AND verification = 'passed' AND ended_at >= recalled.created_at ORDER BY started_at LIMIT 1
    ) END,
    (SELECT trace_id FROM traces WHERE project_id = recalled.project_id AND agent = recalled.host
      AND created_at BETWEEN recalled.created_at AND recalled.created_at + ${HOUR_MS}
      AND event_type = 'task_outcome' AND outcome = 'success' LIMIT 1)) AS traceId
  FROM recalled WHERE author != host
)
SELECT record_id AS experienceId, project_id AS projectId, author AS sourceAgent, host AS targetAgent, traceId,
  min(created_at) AS time
FROM followed WHERE traceId IS NOT NULL GROUP BY record_id, host`;

interface Claim {
  experienceId: string;
  projectId: string | null;
  sourceAgent: string;
  targetAgent: string;
  traceId: string | null;
  time: number;
}

type Verdict = Pick<Unworded<Reuse>, 'source' | 'reuse' | 'behaviorChanged' | 'outcomeImproved' | 'notes'>;

function requireReuse(store: Store, id: string): ReuseRow {
  const row = store.get<ReuseRow>(`${SELECT_REUSES} AND id = ?`, id);
  if (!row)
    throw new MioError('not_found', say('There is no record of reuse {id}. "mio experience list" lists them.', { id }));
  return row;
}

function insertReuse(store: Store, claim: Claim, verdict: Verdict): ReuseRow {
  const id = newId('xfer');
  store.run(
    `INSERT INTO reuses (id, project_id, source_agent, target_agent, experience_id, reuse, behavior_changed,
       outcome_improved, source, trace_id, notes, created_at)
     VALUES (@id, @projectId, @sourceAgent, @targetAgent, @experienceId, @reuse, @changed, @improved, @source, @traceId,
       @notes, @time)`,
    {
      ...claim,
      id,
      source: verdict.source,
      notes: verdict.notes,
      reuse: Number(verdict.reuse),
      changed: Number(verdict.behaviorChanged),
      improved: Number(verdict.outcomeImproved),
    },
  );
  recountReuse(store, claim.experienceId);
  return requireReuse(store, id);
}

/** Claims are made when reuse is looked at, so they need no runtime and wait for transcripts that are read late. */
export function claimReuse(store: Store, since = 0): ReuseRow[] {
  if (!store.get(UNCLAIMED, { since })) return [];
  const verdict = { source: 'auto_claim', reuse: true, behaviorChanged: false, outcomeImproved: true, notes: null };
  return store.write('insights', () =>
    store.all<Claim>(UNCLAIMED, { since }).map((claim) => insertReuse(store, claim, verdict)),
  );
}

/** Newest first. */
export function readReuses(store: Store, span: Span): ReuseRow[] {
  claimReuse(store);
  return store.all(
    `${SELECT_REUSES} AND ${IN_PROJECT} AND created_at >= @since ORDER BY created_at DESC, rowid DESC`,
    span,
  );
}

export function verifiedReusesOf(store: Store, experienceId: string): ReuseRow[] {
  return store.all<ReuseRow>(`${SELECT_REUSES} AND experience_id = ?`, experienceId).filter(isVerified);
}

export function reuseEvidence(verified: ReuseRow[]): { reuseCount: number; confirmedCount: number } | null {
  if (verified.length === 0) return null;
  return { reuseCount: verified.length, confirmedCount: verified.filter(HAS_STATUS.confirmed).length };
}

export const HAS_STATUS: Record<ReuseStatus, (row: ReuseRow) => boolean> = {
  pending: isPending,
  confirmed: (row) => row.confirmed_at !== null,
  verified: isVerified,
  auto_claim: (row) => row.source === 'auto_claim',
  agent_report: (row) => row.source !== 'auto_claim',
  all: () => true,
};

export function toReuse(store: Store, row: ReuseRow): Unworded<Reuse> {
  return {
    ...extraFields(row.extra),
    id: row.id,
    source: row.source,
    sourceAgent: row.source_agent,
    targetAgent: row.target_agent,
    experienceId: row.experience_id,
    memory: quote(store, row.experience_id),
    reuse: row.reuse === 1,
    behaviorChanged: row.behavior_changed === 1,
    outcomeImproved: row.outcome_improved === 1,
    confirmed: row.confirmed_at !== null,
    confirmedAt: isoTime(row.confirmed_at),
    confirmedBy: row.confirmed_by,
    traceId: row.trace_id,
    timestamp: isoTime(row.created_at),
    project: row.project,
    notes: row.notes,
  };
}

export function reportReuse(
  { store, machine }: Mio,
  projectId: string,
  input: ParsedInput<'experience.reuse'>,
): ReuseRow {
  const { experienceId, sourceAgent, targetAgent, notes } = redactJson(input);
  const claim = { experienceId, sourceAgent, targetAgent, projectId, traceId: null, time: machine.now() };
  const verdict = { ...input, source: 'agent_report', notes: notes || null };
  return store.write(['insights', 'memory'], () => insertReuse(store, claim, verdict));
}

export function confirmReuse({ store, machine }: Mio, input: ParsedInput<'experience.confirm'>, by: string): ReuseRow {
  const { id, outcomeImproved, notes } = input;
  return store.write(['insights', 'memory'], () => {
    const row = requireReuse(store, id);
    if (row.source !== 'auto_claim') {
      throw new MioError(
        'invalid_input',
        say('{id} was reported by an agent. Only an auto_claim can be confirmed.', { id }),
      );
    }
    store.run(
      'UPDATE reuses SET behavior_changed = 1, outcome_improved = ?, confirmed_at = ?, confirmed_by = ?, notes = ? WHERE id = ?',
      Number(outcomeImproved ?? row.outcome_improved),
      machine.now(),
      redact(input.confirmedBy ?? by),
      notes ? redact(notes) : row.notes,
      id,
    );
    recountReuse(store, row.experience_id);
    return requireReuse(store, id);
  });
}

export function dismissReuse({ store, machine }: Mio, id: string): void {
  store.write(['insights', 'memory'], () => {
    const row = requireReuse(store, id);
    store.run('UPDATE reuses SET dismissed_at = ? WHERE id = ?', machine.now(), id);
    recountReuse(store, row.experience_id);
  });
}

export function reopenReuse({ store }: Mio, id: string): void {
  store.write(['insights', 'memory'], () => {
    const wasDismissed = store.get('SELECT 1 FROM reuses WHERE id = ? AND dismissed_at IS NOT NULL', id);
    if (wasDismissed) store.run('UPDATE reuses SET dismissed_at = NULL WHERE id = ?', id);
    else {
      store.run(
        `UPDATE reuses SET behavior_changed = 0, confirmed_at = NULL, confirmed_by = NULL
         WHERE id = ? AND source = 'auto_claim'`,
        id,
      );
    }
    recountReuse(store, requireReuse(store, id).experience_id);
  });
}
