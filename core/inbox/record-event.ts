import type { EventData, EventSource, EventType } from '../contract/events.ts';
import type { Mio } from '../store/mio.ts';
import { redact, redactJson } from '../system/redact.ts';

export interface NewEvent {
  type: EventType;
  source: EventSource;
  sourceId: string;
  sourceName: string;
  text: string;
  projectId: string | null;
  count?: number;
  data?: EventData;
}

/** Call it inside the `write` that changes the source's state, so that each event is recorded once. Returns its id. */
export function recordEvent({ store, machine }: Mio, event: NewEvent): number {
  return store.write('events', () =>
    Number(
      store.run(
        `INSERT INTO events (type, source, source_id, source_name, text, count, data, project_id, created_at)
         VALUES (@type, @source, @sourceId, @sourceName, @text, @count, @data, @projectId, @now)`,
        {
          ...event,
          sourceName: redact(event.sourceName),
          text: redact(event.text),
          count: event.count ?? 1,
          data: JSON.stringify(redactJson(event.data ?? {})),
          now: machine.now(),
        },
      ).lastInsertRowid,
    ),
  );
}
