import type { Store } from '../../base/store/store.ts';

/** Call it inside a write. */
export function eraseSessionTraces(store: Store, sessionId: string): void {
  store.run('DELETE FROM traces WHERE session_id = ?', sessionId);
}
