import type { Store } from '../../base/store/store.ts';

/** A part of what is kept about sessions: all of one session's, or everyone's from before a time. */
export type History = { sessionId: string } | { before: number };

/** For the folder that writes `table`. `time` is the column that dates a row. Call it inside a write. */
export function deleteHistoryIn(store: Store, table: string, time: string, history: History): void {
  store.run(
    `DELETE FROM ${table} WHERE ${'before' in history ? `${time} < @before` : 'session_id = @sessionId'}`,
    history,
  );
}

/** A forgotten session keeps its row, which holds none of its words, since it may still be open. */
export function deleteSessions(store: Store, history: History): void {
  if ('before' in history) deleteHistoryIn(store, 'agent_sessions', 'seen_at', history);
}
