import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../../base/operations/handlers.ts';
import { wasStoppedOnPurpose } from '../../base/socket/stopped.ts';
import type { Store } from '../../base/store/store.ts';
import type { Waited } from '../../contract/events.ts';
import type { Unworded } from '../../contract/message.ts';
import type { ParsedInput } from '../../contract/operations.ts';
import { leaseFor, readerOf, recordReceipts } from '../events/receipts.ts';
import { selectEvents } from '../events/rows.ts';
import { takeBackUntold } from '../wakes/untold.ts';
import { findSource, sourceById } from '../watches/sources.ts';

/** MCP clients give up on a call after 60 s. */
export const LONGEST_WAIT_SECONDS = 50;

const POLL_MS = 40;
const RUNTIME_CHECK_MS = 1000;

interface Question {
  sourceId: string;
  since: number | undefined;
  reader: string | null;
  limit: number;
}

/** Reads the state before the events, which are written together, so an ended source has shown all of them. */
function answerNow(store: Store, question: Question): Unworded<Waited> {
  const source = sourceById(store, question.sourceId);
  const received = 'EXISTS (SELECT 1 FROM event_receipts WHERE event_id = events.id AND reader = @reader)';
  const unseen = question.since === undefined ? `NOT ${received}` : 'id > @since';
  const found = selectEvents(store, `source_id = @sourceId AND ${unseen} ORDER BY id LIMIT @limit + 1`, question);
  const events = found.slice(0, question.limit);
  const more = found.length > events.length;
  const lastReceived = () =>
    store.get<{ id: number }>(`SELECT max(id) AS id FROM events WHERE source_id = @sourceId AND ${received}`, question);
  return {
    events,
    next: events.at(-1)?.id ?? question.since ?? lastReceived()?.id ?? 0,
    more,
    ended: (source?.ended ?? true) && !more,
    status: source?.status ?? 'deleted',
  };
}

/**
 * Polls the store in the caller's own process, so that it outlives any runtime. Events come only from a runtime, so it
 * starts one, and another if that one dies, unless the user stops it meanwhile.
 */
export async function wait(input: ParsedInput<'wait'>, call: Call): Promise<Unworded<Waited>> {
  const { mio, caller, signal } = call;
  const asked = input.timeoutSeconds ?? Number.POSITIVE_INFINITY;
  const endsAt = mio.machine.now() + 1000 * (caller.door === 'cli' ? asked : Math.min(asked, LONGEST_WAIT_SECONDS));
  const { id: sourceId } = findSource(call, input.id);
  const question = { sourceId, since: input.since, reader: readerOf(caller) ?? null, limit: input.limit };
  const lease = leaseFor(mio, sourceId, caller);
  if (question.reader) takeBackUntold(mio);
  let runtimeSeenAt: number | undefined;

  function keepRuntime(): void {
    const isDue = runtimeSeenAt === undefined || performance.now() - runtimeSeenAt > RUNTIME_CHECK_MS;
    if (!isDue || (runtimeSeenAt !== undefined && wasStoppedOnPurpose(mio.machine))) return;
    runtimeSeenAt = Number.POSITIVE_INFINITY;
    const seen = () => {
      runtimeSeenAt = performance.now();
    };
    // Where this process may not start a runtime, as inside a sandbox, the app's may still be recording events.
    call.invoke('runtime.info', {}).then(seen, seen);
  }

  try {
    for (;;) {
      signal.throwIfAborted();
      const answer = answerNow(mio.store, question);
      if (answer.events.length > 0 || answer.ended || mio.machine.now() >= endsAt) {
        const upToNext = 'SELECT id FROM events WHERE source_id = ? AND id <= ?';
        const seen = answer.events.length > 0 ? mio.store.all<{ id: number }>(upToNext, sourceId, answer.next) : [];
        recordReceipts(mio, caller, seen);
        return answer;
      }
      lease.renew();
      keepRuntime();
      await sleep(POLL_MS, undefined, { signal });
    }
  } finally {
    lease.end();
  }
}
