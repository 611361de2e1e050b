import type { Store } from '../../base/store/store.ts';
import type { SessionRow } from '../sessions/sessions.ts';

/** Call it inside a write. */
export function transferJobs(store: Store, from: string, to: Pick<SessionRow, 'host' | 'session_id'>): void {
  store.run('UPDATE jobs SET owner_host = ?, owner_session = ? WHERE owner_session = ?', to.host, to.session_id, from);
}
