import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { DAY_MS } from '../../base/system/time.ts';
import type { InboxMessage, WakeReason } from '../../contract/wakes.ts';
import { needsWake } from '../events/receipts.ts';
import { reachOf } from '../sessions/ability.ts';
import { deleteHistoryIn, type History } from '../sessions/history.ts';
import { ensureSession, findSession, isOpen, type SessionRow, updateSession } from '../sessions/sessions.ts';
import { type EventFacts, headline } from './headline.ts';

export interface InboxRow {
  id: number;
  reason: WakeReason;
  source_id: string;
  event_id: number | null;
  host: string | null;
  session_id: string | null;
  project_id: string | null;
  text: string;
  urgency: 'now' | 'paced' | 'quiet';
  status: InboxMessage['status'];
  via: InboxMessage['via'];
  wake_id: string | null;
  created_at: number;
}

type OwnedEvent = Omit<EventFacts, 'data'> &
  Pick<InboxRow, 'host' | 'session_id' | 'project_id' | 'created_at'> & {
    id: number;
    data: string;
    crashes: number | null;
  };

export const UNHEARD = "status IN ('pending', 'sent')";

/** Older news is withdrawn. */
const KEPT_MS = 7 * DAY_MS;

/** A talkative job keeps only its latest messages: the rest is in its log. */
const LATEST_KEPT = 3;

/** A wake that works is confirmed within a couple of seconds. */
const IN_FLIGHT_MS = 5000;

/** Codex can be woken without its hooks, when a tool call or `--session` has named the thread. */
function enrolUnhooked(mio: Mio, { host, session_id: id, project_id }: OwnedEvent): void {
  const { store } = mio;
  if (!id || findSession(store, id)?.hooked) return;
  // With `--session`, the event's host is only that of the shell in which the command was typed.
  const named = store.get<{ host: string }>('SELECT host FROM turns WHERE session_id = ? LIMIT 1', id)?.host ?? host;
  if (!named || reachOf(named).route !== 'queue') return;
  ensureSession(mio, named, id);
  updateSession(store, id, { project_id, state: 'idle' });
}

/** A job that keeps crashing and restarting wakes its owner once, when Mio gives up on it. */
function urgencyOf({ type, crashes }: OwnedEvent): InboxRow['urgency'] {
  if (type === 'match' || type === 'output') return crashes ? 'quiet' : 'paced';
  return type === 'warning' ? 'quiet' : 'now';
}

function post(mio: Mio, event: OwnedEvent): void {
  const facts = { ...event, data: JSON.parse(event.data) };
  if (facts.data.wake === false) {
    // The owner has seen the job end, or ended it, so its earlier output is no longer news.
    const sql = "UPDATE inbox SET status = 'withdrawn' WHERE source_id = ? AND status = 'pending'";
    if (event.type === 'exit') mio.store.run(sql, event.source_id);
    return;
  }
  enrolUnhooked(mio, event);
  mio.store.run(
    `INSERT INTO inbox (reason, source_id, event_id, host, session_id, project_id, text, urgency, created_at)
     VALUES ('event', @source_id, @id, @host, @session_id, @project_id, @text, @urgency, @created_at)`,
    { ...event, text: headline(facts), urgency: urgencyOf(event) },
  );
  mio.store.run(
    `DELETE FROM inbox WHERE id IN (SELECT id FROM inbox WHERE source_id = ? AND status = 'pending' AND urgency != 'now'
       AND wake_id IS NULL ORDER BY id DESC LIMIT -1 OFFSET ${LATEST_KEPT})`,
    event.source_id,
  );
}

/** Files new events under the sessions that own their jobs and watches. Any process may do it. */
export function collectEvents(mio: Mio): void {
  const { store, machine } = mio;
  const NEW = 'events.id > (SELECT event_id FROM inbox_cursor)';
  if (!store.get(`SELECT 1 FROM events WHERE ${NEW}`)) return;
  store.write('wakes', () => {
    const events = store.all<OwnedEvent>(
      `SELECT events.id, type, source, source_id, source_name, data, crashes, events.project_id, events.created_at,
         coalesce(jobs.owner_host, watches.owner_host) AS host,
         coalesce(jobs.owner_session, watches.owner_session) AS session_id
       FROM events LEFT JOIN jobs ON jobs.id = source_id LEFT JOIN watches ON watches.id = source_id
       WHERE ${NEW} AND events.created_at > ? AND coalesce(host, session_id) IS NOT NULL ORDER BY events.id`,
      machine.now() - KEPT_MS,
    );
    for (const event of events) post(mio, event);
    store.run('UPDATE inbox_cursor SET event_id = (SELECT max(id) FROM events)');
  });
}

/** A message of Mio's own, which tests whether the session can be woken. */
export function postTest({ store, machine }: Mio, session: SessionRow, text: string): InboxRow {
  return store.write('wakes', () =>
    store.get(
      `INSERT INTO inbox (reason, source_id, host, session_id, project_id, text, urgency, created_at)
       VALUES ('test', 'test', @host, @session_id, @project_id, @text, 'now', @now) RETURNING *`,
      { ...session, text, now: machine.now() },
    ),
  ) as InboxRow;
}

/** Call it inside the write that records the wake. */
export function markSent(store: Store, messages: InboxRow[], wakeId: string): void {
  for (const { id } of messages) store.run("UPDATE inbox SET status = 'sent', wake_id = ? WHERE id = ?", wakeId, id);
}

/** Returns a lost wake's messages to the inbox. `quietly`, they wait for a hook and wake nobody. Call it inside a write. */
export function takeBack(store: Store, wakeId: string, { quietly }: { quietly: boolean }): void {
  store.run(
    `UPDATE inbox SET status = iif(reason = 'test', 'withdrawn', 'pending'), urgency = iif(?, 'quiet', urgency)
     WHERE wake_id = ? AND status = 'sent'`,
    Number(quietly),
    wakeId,
  );
}

export function closeMessages(store: Store, messages: InboxRow[], via: InboxRow['via'], telling?: string): void {
  if (messages.length === 0) return;
  store.write('wakes', () => {
    const sql = `UPDATE inbox SET status = ?, via = ?, telling = ? WHERE id = ? AND ${UNHEARD}`;
    for (const { id } of messages) store.run(sql, via ? 'delivered' : 'withdrawn', via, telling ?? null, id);
  });
}

/** Those that a failed telling took, or showed the events of. Call it inside a write. Returns their number. */
export function reopenMessages(store: Store, telling: string): number {
  return store.run(
    `UPDATE inbox SET status = 'pending', via = NULL, telling = NULL WHERE telling = @telling
       OR (via = 'wait' AND event_id IN (SELECT event_id FROM event_receipts WHERE telling = @telling))`,
    { telling },
  ).changes;
}

/** Closes the messages that `wait` has delivered or that were withdrawn, and returns those that can go out now. */
function sift(mio: Mio, messages: InboxRow[]): InboxRow[] {
  const { store, machine } = mio;
  return messages.filter((message) => {
    const { event_id: eventId, session_id: id } = message;
    if (eventId === null) return true;
    const owner = { sessionId: id ?? '' };
    const verdictNow = () => (machine.now() - message.created_at > KEPT_MS ? 'no' : needsWake(mio, eventId, owner));
    const verdict = verdictNow();
    if (verdict !== 'no') return verdict === 'yes';
    store.write('wakes', () => {
      const waitedFor = store.get('SELECT 1 FROM event_receipts WHERE event_id = ?', eventId);
      // Asked again under the lock, since a receipt can be taken back.
      if (verdictNow() === 'no') closeMessages(store, [message], waitedFor ? 'wait' : null);
    });
    return false;
  });
}

/** Oldest first. */
export function pendingFor(mio: Mio, sessionId: string): InboxRow[] {
  collectEvents(mio);
  const sql = `SELECT * FROM inbox WHERE session_id = ? AND ${UNHEARD} AND status = 'pending' ORDER BY id`;
  return sift(mio, mio.store.all(sql, sessionId));
}

/** A project's messages whose owner has gone, is unknown, or gave no sign of the wake that carried them. */
export function missedIn(mio: Mio, projectId: string): InboxRow[] {
  const { store, machine } = mio;
  const messages = store.all<InboxRow & { sent_at: number | null }>(
    `SELECT *, (SELECT sent_at FROM wakes WHERE wakes.id = wake_id) AS sent_at FROM inbox
     WHERE project_id = ? AND ${UNHEARD} AND reason = 'event' ORDER BY id`,
    projectId,
  );
  const missed = messages.filter(({ session_id, status, urgency, sent_at }) => {
    const owner = findSession(store, session_id);
    if (!owner || !isOpen(mio, owner)) return true;
    if (sent_at === null) return false;
    return status === 'pending' ? urgency === 'quiet' : machine.now() - sent_at > IN_FLIGHT_MS;
  });
  return sift(mio, missed);
}

/** Brings every message's status up to date. */
export function siftInbox(mio: Mio): void {
  collectEvents(mio);
  sift(mio, mio.store.all(`SELECT * FROM inbox WHERE ${UNHEARD} AND status = 'pending'`));
}

export function deleteMessages(store: Store, history: History): void {
  deleteHistoryIn(store, 'inbox', 'created_at', history);
}
