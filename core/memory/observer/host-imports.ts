// A host can import another's session. Its copy is kept only while Mio lacks the original, whichever is read first.

import type { ObservedTurn } from '../../agents/turns/draft.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import type { Tombstones } from '../../base/tombstones/tombstones.ts';
import { discardTurn } from './amend-turn.ts';
import { hasGap } from './gaps.ts';

/** A shorter prompt, such as "commit", may well be typed twice. */
const TELLING_PROMPT = 30;

/** Whether the session that this turn was copied from is stored, or was forgotten or kept out. */
export function knowsOriginal(store: Store, tombstones: Tombstones, host: string, turn: ObservedTurn): boolean {
  const sessionId = turn.importedFrom;
  if (sessionId === undefined) return false;
  if (!sessionId) {
    const sql = 'SELECT 1 FROM turns WHERE cwd = ? AND host != ? AND prompt = ? AND (answer = ? OR length(prompt) > ?)';
    return store.get(sql, turn.cwd ?? '', host, turn.prompt, turn.answer, TELLING_PROMPT) !== undefined;
  }
  return (
    store.get('SELECT 1 FROM turns WHERE session_id = ?', sessionId) !== undefined ||
    hasGap(store, sessionId) ||
    tombstones.covers({ id: '', sessionId, projectId: null, time: turn.startedAt })
  );
}

export function discardImportsOf(mio: Mio, sessionId: string): void {
  for (const { id } of mio.store.all<{ id: string }>('SELECT id FROM turns WHERE imported_from = ?', sessionId))
    discardTurn(mio, id);
}
