import { IN_PROJECT_OR_GLOBAL, PROJECT_NAME } from '../../base/projects/sql.ts';
import type { Store } from '../../base/store/store.ts';
import { isoTime } from '../../base/system/text.ts';
import type { Episode, EventData, MioEvent } from '../../contract/events.ts';
import { decoded, type Unworded, verbatim } from '../../contract/message.ts';
import { fullText } from './full-text.ts';

/** A condition on `episodes`. */
export const UNRESOLVED = "state IN ('open', 'acknowledged', 'snoozed')";

type Content = Unworded<Pick<MioEvent, 'sourceName' | 'summary' | 'text' | 'data'>>;
type StoredContent = Record<'sourceName' | 'summary' | 'data', string>;

type EventRow = Omit<MioEvent, keyof Content | 'timestamp' | 'read'> &
  StoredContent & {
    timestamp: number;
    read: number;
  };

type EpisodeRow = Omit<Episode, keyof Content | 'openedAt' | 'updatedAt' | 'snoozedUntil'> &
  StoredContent & {
    openedAt: number;
    updatedAt: number;
    snoozedUntil: number | null;
  };

function contentOf(row: StoredContent): Content {
  const data: Unworded<EventData> = JSON.parse(row.data);
  // The first release stored it as text.
  if (typeof data.fix === 'string') data.fix = verbatim(data.fix);
  const summary = decoded(row.summary);
  return { sourceName: decoded(row.sourceName), summary, text: fullText(summary, data), data };
}

/** `clauses` is the SQL after `WHERE`. */
export function selectEvents(store: Store, clauses: string, values: object): Unworded<MioEvent>[] {
  return store
    .all<EventRow>(
      `SELECT id, type, source, source_id AS sourceId, source_name AS sourceName, text AS summary, count, data,
         episode_id AS episodeId, project_id AS projectId, ${PROJECT_NAME}, created_at AS timestamp,
         read_at IS NOT NULL AS read
       FROM events WHERE ${clauses}`,
      values,
    )
    .map((row) => ({ ...row, ...contentOf(row), timestamp: isoTime(row.timestamp), read: row.read === 1 }));
}

export function selectEpisodes(store: Store, clauses: string, values: object): Unworded<Episode>[] {
  return store
    .all<EpisodeRow>(
      `SELECT id, kind, state, source, source_id AS sourceId, source_name AS sourceName, event_type AS eventType,
         text AS summary, data, event_id AS eventId, note, project_id AS projectId, ${PROJECT_NAME},
         opened_at AS openedAt, updated_at AS updatedAt, snoozed_until AS snoozedUntil
       FROM episodes WHERE ${clauses}`,
      values,
    )
    .map((row) => ({
      ...row,
      ...contentOf(row),
      openedAt: isoTime(row.openedAt),
      updatedAt: isoTime(row.updatedAt),
      snoozedUntil: isoTime(row.snoozedUntil),
    }));
}

export function countUnread(store: Store, projectId: string | null): number {
  const sql = `SELECT count(*) AS unread FROM events WHERE read_at IS NULL AND ${IN_PROJECT_OR_GLOBAL}`;
  return store.get<{ unread: number }>(sql, { projectId })?.unread ?? 0;
}
