// What forgetting and old age take from this group's tables. Call each inside a write.

import type { Store } from '../../base/store/store.ts';
import { deleteSteeringRequests } from '../approvals/audit.ts';
import { deleteEventsOf, dropForgottenFixes } from '../events/erase.ts';
import { deleteHandoffs, dropFromHandoffs } from '../handoffs/handoffs.ts';
import { deleteMessages } from '../inbox/inbox.ts';
import { deleteHistoryIn, deleteSessions, type History } from '../sessions/history.ts';
import { deleteGoals } from '../steering/goals.ts';
import { deleteLoops } from '../steering/loops.ts';
import { deleteEdits } from '../tracking/track.ts';

export function deleteHistory(store: Store, history: History): void {
  for (const deleteOwn of [deleteSessions, deleteEdits, deleteMessages, deleteLoops, deleteGoals, deleteHandoffs]) {
    deleteOwn(store, history);
  }
  deleteHistoryIn(store, 'wakes', 'sent_at', history);
}

export function eraseSession(store: Store, sessionId: string): void {
  // Their events quote a goal's objective and a loop's prompt.
  const steering = store.all<{ id: string }>(
    'SELECT id FROM goals WHERE session_id = @sessionId UNION SELECT id FROM loops WHERE session_id = @sessionId',
    { sessionId },
  );
  deleteEventsOf(store, [sessionId, ...steering.map(({ id }) => id), ...deleteSteeringRequests(store, sessionId)]);
  deleteHistory(store, { sessionId });
}

/** Takes out what handoffs quote of these records, and what events quote of any fix that is gone. */
export function dropQuotations(store: Store, ids: ReadonlySet<string>): void {
  if (ids.size > 0) dropFromHandoffs(store, ids);
  dropForgottenFixes(store);
}
