import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import type { SessionState, WakeRoute } from '../../contract/wakes.ts';
import { processExists } from '../processes/host-process.ts';
import { reachOf } from './ability.ts';

export interface SessionRow {
  session_id: string;
  host: string;
  project_id: string | null;
  cwd: string | null;
  worktree: string | null;
  branch: string | null;
  state: SessionState;
  state_since: number;
  turn_started_at: number | null;
  planning: number;
  headless: number;
  hooked: number;
  greeted: number;
  compacted: number;
  host_pid: number | null;
  waiter_pid: number | null;
  calling_at: number | null;
  seen_at: number;
}

/** At a /clear, the old session's end and the new one's start are reported in either order. */
export const CLEAR_WINDOW_MS = 10_000;

export function findSession(store: Store, id: string | null | undefined): SessionRow | undefined {
  return id ? store.get('SELECT * FROM agent_sessions WHERE session_id = ?', id) : undefined;
}

export function updateSession(store: Store, id: string, changes: Partial<SessionRow>): void {
  const assignments = Object.keys(changes).map((column) => `${column} = @${column}`);
  store.write('sessions', () =>
    store.run(`UPDATE agent_sessions SET ${assignments.join(', ')} WHERE session_id = @id`, { ...changes, id }),
  );
}

/** A session enters as idle. Call it inside a write. */
export function ensureSession({ store, machine }: Mio, host: string, id: string): SessionRow {
  return store.get(
    `INSERT INTO agent_sessions (session_id, host, state, state_since, seen_at) VALUES (@id, @host, 'idle', @now, @now)
     ON CONFLICT DO UPDATE SET host = @host, seen_at = @now RETURNING *`,
    { id, host, now: machine.now() },
  ) as SessionRow;
}

export function sessionOfWaiter(store: Store, pid: number): string | undefined {
  const sql =
    "SELECT session_id AS id FROM agent_sessions WHERE waiter_pid = ? AND state != 'gone' ORDER BY seen_at DESC";
  return store.get<{ id: string }>(sql, pid)?.id;
}

function hasWaiter({ waiter_pid }: SessionRow): boolean {
  return waiter_pid !== null && processExists(waiter_pid);
}

/** Whether work of the session's is running, or has news that has yet to wake it. */
export function awaitsWake(store: Store, sessionId: string): boolean {
  const sql = `SELECT 1 FROM jobs WHERE status = 'running' AND owner_session = @sessionId
    UNION ALL SELECT 1 FROM watches WHERE lifecycle = 'active' AND owner_session = @sessionId
    UNION ALL SELECT 1 FROM inbox WHERE status IN ('pending', 'sent') AND session_id = @sessionId AND urgency != 'quiet'`;
  return store.get(sql, { sessionId }) !== undefined;
}

/** A host that crashes or is killed sends no farewell, so the stored state alone does not tell. */
export function isOpen({ machine, store }: Mio, session: SessionRow): boolean {
  if (session.state === 'gone' || (session.host_pid !== null && !processExists(session.host_pid))) return false;
  const { silenceHours, shared } = reachOf(session.host);
  if (machine.now() - session.seen_at < silenceHours * 3_600_000 || (!shared && hasWaiter(session))) return true;
  // Silence says nothing of a session that is waiting, and a clock that steps or a night's sleep looks like silence.
  return session.host_pid !== null && isWakeable(session) && awaitsWake(store, session.session_id);
}

/** A host whose hooks can continue a turn has a waiter only in some versions and settings, and otherwise does without. */
export function routeOf(session: SessionRow): WakeRoute {
  const { route, continues } = reachOf(session.host);
  return continues && !hasWaiter(session) ? 'next-prompt' : route;
}

export function isWakeable(session: SessionRow): boolean {
  return !session.headless && (reachOf(session.host).route === 'queue' || hasWaiter(session));
}

/** Whether an idle session's waiter has ended, other than to wake it. Its host starts the next only with a turn. */
export function hasLostWaiter(store: Store, session: SessionRow): boolean {
  if (session.state !== 'idle' || session.headless || session.waiter_pid === null || isWakeable(session)) return false;
  return !store.get("SELECT 1 FROM wakes WHERE session_id = ? AND status = 'sent'", session.session_id);
}

/** The most recently active first. */
export function openSessions(mio: Mio, { host, projectId }: { host?: string; projectId?: string } = {}): SessionRow[] {
  return mio.store
    .all<SessionRow>(
      `SELECT * FROM agent_sessions WHERE state != 'gone'
         AND (@host IS NULL OR host = @host) AND (@projectId IS NULL OR project_id = @projectId)
       ORDER BY seen_at DESC`,
      { host: host ?? null, projectId: projectId ?? null },
    )
    .filter((session) => isOpen(mio, session));
}
