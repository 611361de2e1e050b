import { SELECT_TURNS, type TurnRow } from '../../agents/turns/rows.ts';
import type { Call } from '../../base/operations/handlers.ts';
import { IN_PROJECT } from '../../base/projects/sql.ts';
import { redact } from '../../base/redaction/redact.ts';
import type { Store } from '../../base/store/store.ts';
import { newId } from '../../base/system/ids.ts';
import { isoTime } from '../../base/system/text.ts';
import { DAY_MS } from '../../base/system/time.ts';
import { MioError } from '../../contract/errors.ts';
import type { Digest, Subscription, Trace } from '../../contract/insight-traces.ts';
import { say } from '../../contract/message.ts';
import type { ParsedInput } from '../../contract/operations.ts';
import { agentName, callingAgent } from './agent-names.ts';
import { projectToRead, projectToWrite } from './project-scope.ts';
import { IS_UNOBSERVED, SELECT_TRACES, type TraceRow, toTrace, tracesOfTurn } from './traces.ts';

const MAX_PER_AGENT = 20;

/** A writer reads the clock before it gets the lock, so a row can commit with a time a little in the past. */
const COMMIT_LAG_MS = 60_000;

interface SubscriptionRow {
  id: string;
  project_id: string | null;
  agent: string;
  event_types: string;
  topic: string | null;
  seen_until: number;
  scanned_until: number;
  created_at: number;
}

function activeSubscriptions(store: Store, agent: string, now: number): SubscriptionRow[] {
  return store
    .all<SubscriptionRow>('SELECT * FROM subscriptions WHERE expires_at IS NULL OR expires_at > ? ORDER BY rowid', now)
    .filter((row) => (agentName(row.agent) ?? row.agent) === agent);
}

export function subscribe(input: ParsedInput<'traces.subscribe'>, call: Call): Subscription {
  const { store, machine } = call.mio;
  const project = projectToWrite(call, input.project);
  const agent = callingAgent(call.caller);
  const eventTypes = [...new Set(input.eventTypes.map(redact))];
  const topic = input.topic ? redact(input.topic) : null;
  const now = machine.now();
  const expiresAt = Math.round(now + input.ttlDays * DAY_MS);
  const isSame = (row: SubscriptionRow) =>
    row.project_id === project.id &&
    row.topic === topic &&
    JSON.parse(row.event_types).sort().join() === eventTypes.toSorted().join();
  return store.write('insights', () => {
    const active = activeSubscriptions(store, agent, now);
    const existing = active.find(isSame);
    if (!existing && active.length >= MAX_PER_AGENT) {
      throw new MioError(
        'limit_exceeded',
        say('{agent} has {limit} subscriptions. Renew one with a short ttlDays to end it.', {
          agent,
          limit: MAX_PER_AGENT,
        }),
      );
    }
    const id = existing?.id ?? newId('sub');
    store.run(
      `INSERT INTO subscriptions (id, project_id, agent, event_types, topic, created_at, updated_at, expires_at)
       VALUES (@id, @projectId, @agent, @types, @topic, @now, @now, @expiresAt)
       ON CONFLICT DO UPDATE SET updated_at = @now, expires_at = @expiresAt`,
      { id, projectId: project.id, agent, types: JSON.stringify(eventTypes), topic, now, expiresAt },
    );
    const times = {
      createdAt: isoTime(existing?.created_at ?? now),
      updatedAt: isoTime(now),
      expiresAt: isoTime(expiresAt),
    };
    return { id, agent, project: project.name, eventTypes, topic, ...times };
  });
}

/** Every event that a subscription has yet to look at, in the order of storing. */
function* arrivals(store: Store, subscription: SubscriptionRow): Generator<{ event: Trace; storedAt: number }> {
  const rows = store.all<{ id: string; isTurn: number; storedAt: number }>(
    `SELECT id, 1 AS isTurn, updated_at AS storedAt, started_at AS time, seq FROM turns
     WHERE ${IN_PROJECT} AND updated_at >= @since
     UNION ALL SELECT id, 0, stored_at, created_at, rowid FROM traces
     WHERE ${IN_PROJECT} AND stored_at >= @since AND ${IS_UNOBSERVED} ORDER BY storedAt, time, seq`,
    { projectId: subscription.project_id, since: subscription.scanned_until },
  );
  for (const { id, isTurn, storedAt } of rows) {
    const events = isTurn
      ? store.all<TurnRow>(`${SELECT_TURNS} WHERE id = ?`, id).flatMap(tracesOfTurn)
      : store.all<TraceRow>(`${SELECT_TRACES} WHERE id = ?`, id).map(toTrace);
    for (const event of events) yield { event, storedAt };
  }
}

/** The values of a payload, without the names of its fields. */
export function payloadText(payload: unknown): string {
  return typeof payload === 'object' && payload ? Object.values(payload).map(payloadText).join('\n') : String(payload);
}

const allows = (types: string[], { event_type }: Trace) => types.length === 0 || types.includes(event_type);

/** Finds what is due, up to the limit, and how far it need never look again. */
function collect(
  store: Store,
  subscription: SubscriptionRow,
  wanted: string[],
  take: (event: Trace) => boolean,
  now: number,
) {
  const types: string[] = JSON.parse(subscription.event_types);
  const topic = subscription.topic?.toLowerCase() ?? '';
  const due: Trace[] = [];
  let scannedUntil = now - COMMIT_LAG_MS;
  for (const { event, storedAt } of arrivals(store, subscription)) {
    const matches =
      allows(types, event) &&
      Date.parse(event.timestamp) > subscription.seen_until &&
      `${event.event_type}\n${payloadText(event.payload)}`.toLowerCase().includes(topic) &&
      !store.get('SELECT 1 FROM digested_events WHERE subscription_id = ? AND event_id = ?', subscription.id, event.id);
    if (!matches) continue;
    const isWanted = allows(wanted, event);
    if (isWanted && take(event)) {
      due.push(event);
      continue;
    }
    scannedUntil = Math.min(scannedUntil, storedAt);
    if (isWanted) break;
  }
  return { id: subscription.id, due, scannedUntil };
}

export function takeDigest(input: ParsedInput<'traces.digest'>, call: Call): Digest {
  const { store, machine } = call.mio;
  const agent = callingAgent(call.caller);
  const project = projectToRead(call, input);
  const now = machine.now();
  const subscriptions = activeSubscriptions(store, agent, now).filter(
    (row) => !input.project || row.project_id === project?.id,
  );
  const events = new Map<string, Trace>();
  function take(event: Trace): boolean {
    if (events.size < input.limit) events.set(event.id, event);
    return events.has(event.id);
  }
  // A long history is scanned outside the write. Of two digests at once, the one that marks an event delivers it.
  const found = subscriptions.map((row) => collect(store, row, input.eventTypes, take, now));
  const delivered = store.write([], () =>
    found.flatMap(({ id, due, scannedUntil }) => {
      store.run('UPDATE subscriptions SET scanned_until = ? WHERE id = ?', scannedUntil, id);
      return due
        .filter((event) => store.run('INSERT OR IGNORE INTO digested_events VALUES (?, ?)', id, event.id).changes > 0)
        .map((event) => ({ id, event }));
    }),
  );
  const fresh = [...new Map(delivered.map(({ event }) => [event.id, event])).values()];
  return {
    project: project?.name ?? null,
    agent,
    subscriptionCount: subscriptions.length,
    matchedSubscriptions: [...new Set(delivered.map(({ id }) => id))],
    count: fresh.length,
    events: fresh,
  };
}
