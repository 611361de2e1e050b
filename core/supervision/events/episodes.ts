import { redact } from '../../base/redaction/redact.ts';
import type { Mio } from '../../base/store/mio.ts';
import { MioError } from '../../contract/errors.ts';
import type { Episode, EpisodeKind } from '../../contract/events.ts';
import type { Unworded } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';
import { recordEvent } from './record-event.ts';
import { selectEpisodes, UNRESOLVED } from './rows.ts';

export interface Answer {
  /** An episode, or a job or watch for all its unresolved episodes. */
  id: string;
  state: 'acknowledged' | 'snoozed' | 'resolved';
  note?: string | undefined;
  snoozedUntil?: number;
}

const noEpisode = (reference: string) =>
  new MioError('not_found', say('There is no episode of "{reference}". "mio episodes" lists them.', { reference }));

/** `id` is the episode or source that the caller's own word, `answer.id`, stands for. */
export function answerEpisodes({ store, machine }: Mio, id: string, answer: Answer): Unworded<Episode>[] {
  const { id: reference, state, note, snoozedUntil } = answer;
  return store.write(['events', 'watches'], () => {
    const named = selectEpisodes(store, 'id = @id OR source_id = @id ORDER BY event_id DESC', { id });
    const [latest] = named;
    if (!latest) throw noEpisode(reference);
    const changed = store.all<{ id: string }>(
      `UPDATE episodes SET state = @state, note = coalesce(@note, note), snoozed_until = @until, updated_at = @now
       WHERE (id = @id OR source_id = @id) AND ${UNRESOLVED} RETURNING id`,
      { id, state, note: note ? redact(note) : null, until: snoozedUntil ?? null, now: machine.now() },
    );
    if (changed.length > 0) return changed.flatMap((row) => selectEpisodes(store, 'id = @id', row));
    // Answering twice does no harm, but a snooze would promise a reminder that never comes.
    if (state === 'snoozed')
      throw new MioError(
        'conflict',
        say('Episode {id} is already {state}.', { id: latest.id, state: say(latest.state) }),
      );
    return [latest];
  });
}

export function reopenEpisode({ store, machine }: Mio, id: string): Unworded<Episode>[] {
  return store.write(['events', 'watches'], () => {
    const { changes } = store.run(
      `UPDATE episodes AS own SET state = 'open', snoozed_until = NULL, updated_at = @now
       WHERE id = @id AND state != 'superseded'
         AND NOT EXISTS (SELECT 1 FROM episodes WHERE source_id = own.source_id AND kind = own.kind AND id != @id AND ${UNRESOLVED})`,
      { id, now: machine.now() },
    );
    const found = selectEpisodes(store, 'id = @id', { id });
    if (changes > 0) return found;
    throw found.length > 0
      ? new MioError('conflict', say('Episode {id} cannot be reopened: later news has taken its place.', { id }))
      : noEpisode(id);
  });
}

/** Ends a source's unresolved episodes, or those of some kinds, which also withdraws their wakes. */
export function endEpisodes(
  { store, machine }: Mio,
  sourceId: string,
  state: 'resolved' | 'superseded',
  kinds?: EpisodeKind[],
): void {
  store.write('events', () =>
    store.run(
      `UPDATE episodes SET state = @state, snoozed_until = NULL, updated_at = @now
       WHERE source_id = @sourceId AND ${UNRESOLVED}
         AND (@kinds IS NULL OR kind IN (SELECT value FROM json_each(@kinds)))`,
      { sourceId, state, kinds: kinds ? JSON.stringify(kinds) : null, now: machine.now() },
    ),
  );
}

export function nextReminderAt({ store }: Mio): number | null {
  const sql = "SELECT min(snoozed_until) AS at FROM episodes WHERE state = 'snoozed'";
  return store.get<{ at: number | null }>(sql)?.at ?? null;
}

/** Reopens the episodes whose snooze is over, each with a reminder that may notify and wake again. */
export function remind(mio: Mio): void {
  const { store, machine } = mio;
  store.write(['events', 'watches'], () => {
    for (const due of selectEpisodes(store, "state = 'snoozed' AND snoozed_until <= @now", { now: machine.now() })) {
      const { source, sourceId, sourceName, summary, projectId, kind } = due;
      // Whether the first event deserved a wake says nothing of its reminder.
      const { wake: _, ...facts } = due.data;
      const eventId = recordEvent(mio, {
        type: 'reminder',
        source,
        sourceId,
        sourceName,
        text: summary,
        data: { ...facts, about: due.eventType },
        projectId,
        episode: kind,
      });
      const reopen =
        "UPDATE episodes SET state = 'open', snoozed_until = NULL, event_id = ?, updated_at = ? WHERE id = ?";
      store.run(reopen, eventId, machine.now(), due.id);
    }
  });
}
