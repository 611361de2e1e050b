// A compaction's summary and a host's title retell the turns before them, and a report retells a sub-agent's turn.
// So once a session lacks a turn, they would bring back what was forgotten or kept out.

import type { TurnRow } from '../../agents/turns/rows.ts';
import type { Store } from '../../base/store/store.ts';
import { derivedId } from '../../base/system/ids.ts';
import type { Passage } from '../../contract/passages.ts';

export type MissingTurn = Pick<TurnRow, 'id' | 'session_id' | 'agent_id'>;

const gapId = (sessionId: string, isSubagent: boolean) => derivedId('gap', sessionId, isSubagent ? 'agent' : '');

export function hasGap(store: Store, sessionId: string, isSubagent = false): boolean {
  return store.get('SELECT 1 FROM session_gaps WHERE id = ?', gapId(sessionId, isSubagent)) !== undefined;
}

/** False when such a gap was known. */
export function noteGap(store: Store, { id, session_id, agent_id }: MissingTurn): boolean {
  const note = (isSubagent: boolean) =>
    store.run('INSERT OR IGNORE INTO session_gaps VALUES (?, ?)', gapId(session_id, isSubagent), id).changes > 0;
  return [note(false), agent_id !== null && note(true)].includes(true);
}

/** For a turn that is let in after all. The rest of its session is read next, and shows any further gap. */
export function closeGap(store: Store, turnId: string): void {
  if (store.get('SELECT 1 FROM session_gaps WHERE turn_id = concat(?)', turnId))
    store.run('DELETE FROM session_gaps WHERE turn_id = ?', turnId);
}

export function withoutRetelling(store: Store, sessionId: string, passages: Passage[]): Passage[] {
  return passages.filter(
    ({ kind }) => (kind !== 'summary' && kind !== 'report') || !hasGap(store, sessionId, kind === 'report'),
  );
}
