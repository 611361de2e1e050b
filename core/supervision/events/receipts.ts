import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { newId } from '../../base/system/ids.ts';
import type { Caller } from '../../contract/caller.ts';
import { holdTelling } from './telling.ts';

const LEASE_MS = 60_000;

const sessionReader = (sessionId: string) => `session:${sessionId}`;

/** Who gets the receipts for a call: the agent's session, else its sidecar. Nobody does for a person. */
export function readerOf({ door, sessionId, pid }: Caller): string | undefined {
  if (sessionId) return sessionReader(sessionId);
  return door === 'mcp' ? `sidecar:${pid}` : undefined;
}

/** Records that the caller has been shown these events, so that no wake repeats them. */
export function recordReceipts({ store, machine }: Mio, caller: Caller, events: { id: number }[]): void {
  const reader = readerOf(caller);
  if (!reader || events.length === 0) return;
  store.write('wakes', () => {
    if (caller.telling) holdTelling(machine, caller.telling);
    store.run(
      'INSERT OR IGNORE INTO event_receipts SELECT id, ?, ? FROM events WHERE id IN (SELECT value FROM json_each(?))',
      reader,
      caller.telling ?? null,
      JSON.stringify(events.map(({ id }) => id)),
    );
  });
}

/** Those of a telling that failed, and its lease. Call it inside a write. Returns the number of changes. */
export function dropReceipts(store: Store, telling: string): number {
  const leases = store.run('DELETE FROM waits WHERE id = ?', telling);
  return leases.changes + store.run('DELETE FROM event_receipts WHERE telling = ?', telling).changes;
}

/**
 * Whether an event is worth a wake for this session. `later` means that the session is in a `wait` on the source, which
 * will either take the event or end; both announce the topic `wakes`.
 */
export function needsWake(
  { store, machine }: Mio,
  eventId: number,
  { sessionId }: { sessionId: string },
): 'yes' | 'no' | 'later' {
  const row = store.get<{ answer: 'yes' | 'no' | 'later' }>(
    `SELECT CASE
       WHEN EXISTS (SELECT 1 FROM event_receipts WHERE event_id = events.id AND reader = @reader) THEN 'no'
       WHEN episode_id IS NOT NULL AND NOT EXISTS
         (SELECT 1 FROM episodes WHERE id = episode_id AND state = 'open' AND event_id = events.id) THEN 'no'
       WHEN EXISTS
         (SELECT 1 FROM waits WHERE source_id = events.source_id AND reader = @reader AND lease_until > @now) THEN 'later'
       ELSE 'yes' END AS answer
     FROM events WHERE id = @eventId`,
    { eventId, reader: sessionReader(sessionId), now: machine.now() },
  );
  return row?.answer ?? 'no';
}

/** Tells the wakes that this agent is listening. Returns how to renew that, and how to end it. */
export function leaseFor(
  { store, machine, log }: Mio,
  sourceId: string,
  caller: Caller,
): { renew(): void; end(): void } {
  const { telling } = caller;
  const [id, reader] = [telling ?? newId('wait'), readerOf(caller)];
  let until = 0;
  return {
    renew(): void {
      if (!reader || until - machine.now() > LEASE_MS / 2) return;
      until = machine.now() + LEASE_MS;
      store.write([], () => {
        if (telling) holdTelling(machine, telling);
        store.run('REPLACE INTO waits VALUES (?, ?, ?, ?)', id, sourceId, reader, until);
      });
    },
    end(): void {
      try {
        if (until > 0) store.write('wakes', () => store.run('DELETE FROM waits WHERE id = ?', id));
      } catch (error) {
        // It lapses by itself, and must not cost an answer whose events already count as received.
        log.error("A wait's lease could not be ended", error);
      }
    },
  };
}

/** Those of waits that were killed. Call it inside a write. */
export function dropLapsedLeases({ store, machine }: Mio): void {
  store.run('DELETE FROM waits WHERE lease_until < ?', machine.now());
}
