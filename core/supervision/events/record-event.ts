import { redactMessage } from '../../base/redaction/message.ts';
import { redact, redactJson } from '../../base/redaction/redact.ts';
import type { Mio } from '../../base/store/mio.ts';
import { newId } from '../../base/system/ids.ts';
import type { EpisodeKind, EventData, EventSource, EventType } from '../../contract/events.ts';
import type { Unworded } from '../../contract/message.ts';
import { encoded, type Message, verbatim } from '../../contract/message.ts';
import { UNRESOLVED } from './rows.ts';

export interface NewEvent {
  type: EventType;
  source: EventSource;
  sourceId: string;
  sourceName: string | Message;
  /** The summary. A job's output and an earlier fix go in `data`. */
  text: Message;
  projectId: string | null;
  count?: number;
  /** The user did it, and so knows. */
  read?: boolean;
  data?: Unworded<EventData> | undefined;
  /** Opens an episode, or adds to the source's unresolved one of that kind, so that a crash loop asks only once. */
  episode?: EpisodeKind | undefined;
}

/** Call it inside the `write` that changes the source's state, so that each event is recorded once. Returns its id. */
export function recordEvent({ store, machine }: Mio, event: NewEvent): number {
  // In one piece, since a secret can span lines.
  const lines = event.data?.lines?.length ? redact(event.data.lines.join('\n')).split('\n') : event.data?.lines;
  const values = {
    ...event,
    sourceName: encoded(
      redactMessage(typeof event.sourceName === 'string' ? verbatim(event.sourceName) : event.sourceName),
    ),
    text: encoded(redactMessage(event.text)),
    count: event.count ?? 1,
    data: JSON.stringify(redactJson({ ...event.data, lines })),
    readAt: event.read ? machine.now() : null,
    now: machine.now(),
  };
  return store.write('events', () => {
    const unresolved = `SELECT id FROM episodes WHERE source_id = @sourceId AND kind = @episode AND ${UNRESOLVED}`;
    const episodeId = event.episode ? (store.get<{ id: string }>(unresolved, values)?.id ?? newId('ep')) : null;
    const eventId = Number(
      store.run(
        `INSERT INTO events (type, source, source_id, source_name, text, count, data, episode_id, project_id, created_at,
           read_at)
         VALUES (@type, @source, @sourceId, @sourceName, @text, @count, @data, @episodeId, @projectId, @now, @readAt)`,
        { ...values, episodeId },
      ).lastInsertRowid,
    );
    if (episodeId) {
      store.run(
        `INSERT INTO episodes
           (id, kind, state, source, source_id, source_name, event_type, text, data, event_id, project_id, opened_at,
            updated_at)
         VALUES (@episodeId, @episode, 'open', @source, @sourceId, @sourceName, @type, @text, @data, @eventId,
           @projectId, @now, @now)
         ON CONFLICT DO UPDATE SET event_type = @type, text = @text, data = @data, updated_at = @now
           WHERE @type != 'reminder'`,
        { ...values, episodeId, eventId },
      );
    }
    return eventId;
  });
}
