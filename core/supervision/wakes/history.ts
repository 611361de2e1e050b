import type { Handlers } from '../../base/operations/handlers.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import { isoTime } from '../../base/system/text.ts';
import { DAY_MS } from '../../base/system/time.ts';
import { decoded, type Unworded } from '../../contract/message.ts';
import type { InboxMessage, Wake, WakeCost } from '../../contract/wakes.ts';
import { type InboxRow, siftInbox, UNHEARD } from '../inbox/inbox.ts';
import { HOURLY_LIMIT, type WakeRow } from './claim.ts';
import { reviewWakes } from './evidence.ts';

const IN_SCOPE = '(@projectId IS NULL OR project_id = @projectId)';

/** A host's own background tasks wake sessions too, so a turn counts only when it began about when a wake arrived. */
const BEGUN_BY_A_WAKE = `origin = 'wake' AND EXISTS (SELECT 1 FROM wakes WHERE wakes.session_id = turns.session_id
  AND turns.started_at BETWEEN sent_at AND confirmed_at + 2000)`;

function toWake(row: WakeRow): Unworded<Wake> {
  return {
    id: row.id,
    host: row.host,
    sessionId: row.session_id,
    projectId: row.project_id,
    reason: row.reason,
    text: row.text,
    status: row.status,
    problem: decoded(row.problem),
    sentAt: isoTime(row.sent_at),
    confirmedAt: isoTime(row.confirmed_at),
  };
}

function toMessage(row: InboxRow): InboxMessage {
  return {
    id: row.id,
    reason: row.reason,
    sourceId: row.source_id,
    eventId: row.event_id,
    host: row.host,
    sessionId: row.session_id,
    projectId: row.project_id,
    text: row.text,
    status: row.status,
    via: row.via,
    timestamp: isoTime(row.created_at),
  };
}

export const historyHandlers = {
  'wakes.list'({ days, limit, ...scope }, call) {
    const { store, machine } = call.mio;
    reviewWakes(call.mio);
    const values = {
      projectId: scopedProject(call, scope)?.id ?? null,
      since: machine.now() - days * DAY_MS,
      limit,
    };
    const recent = `FROM wakes WHERE ${IN_SCOPE} AND sent_at >= @since`;
    const totals = store.get(
      `SELECT count(*) AS wakes, count(confirmed_at) AS confirmed, total(octet_length(text)) AS bytes ${recent}`,
      values,
    ) as Pick<WakeCost, 'wakes' | 'confirmed' | 'bytes'>;
    const tokens = store.get(
      `SELECT total(input_tokens) AS input, total(output_tokens) AS output
       FROM turns WHERE ${IN_SCOPE} AND started_at >= @since AND ${BEGUN_BY_A_WAKE}`,
      values,
    ) as WakeCost['tokens'];
    return {
      wakes: store.all<WakeRow>(`SELECT * ${recent} ORDER BY sent_at DESC LIMIT @limit`, values).map(toWake),
      cost: { ...totals, tokens, hourlyLimit: HOURLY_LIMIT },
    };
  },

  'wakes.inbox'({ session = '', includeEnded, limit, ...scope }, call) {
    siftInbox(call.mio);
    const rows = call.mio.store.all<InboxRow>(
      `SELECT * FROM inbox WHERE ${IN_SCOPE} AND instr(coalesce(session_id, ''), @session) = 1
         AND (@includeEnded OR ${UNHEARD}) ORDER BY id DESC LIMIT @limit`,
      { projectId: scopedProject(call, scope)?.id ?? null, session, includeEnded: Number(includeEnded), limit },
    );
    return { messages: rows.map(toMessage) };
  },
} satisfies Handlers;
