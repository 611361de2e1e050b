import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { isoTime } from '../../base/system/text.ts';
import type { HostName } from '../../contract/host-names.ts';
import type { Handoff } from '../../contract/wakes.ts';
import { lineBytes } from '../../memory/recall/wrap.ts';
import { fitting } from '../inbox/quoting.ts';
import { describeWork, liveWork, transferWork } from '../inbox/work.ts';
import { HANDOFF_LIFE_MS } from '../sessions/handed-on.ts';
import type { SessionRow } from '../sessions/sessions.ts';
import { haltGoals } from '../steering/goals.ts';
import { haltLoops } from '../steering/loops.ts';

export interface HandoffRow {
  id: string;
  host: string;
  session_id: string;
  to_host: HostName;
  to_session_id: string | null;
  project_id: string;
  /** Without the live work, which is added when it is read. */
  text: string;
  status: Handoff['status'];
  created_at: number;
  taken_at: number | null;
}

export const HANDOFF_BYTES = 4000;
export const WORK_BYTES = 800;

/** Jobs start and end while a handoff waits. */
function withLiveWork(store: Store, { text, session_id: sessionId }: HandoffRow): string {
  const work = liveWork(store, { sessionId }).map((row) => `- ${describeWork(row)}`);
  const title = `Live jobs and watches, now yours (${work.length}):`;
  return work.length > 0 ? [text, '', ...fitting([title, ...work], WORK_BYTES, lineBytes)].join('\n') : text;
}

export function toHandoff({ store, machine }: Mio, row: HandoffRow): Handoff {
  const isPending = row.status === 'pending';
  return {
    id: row.id,
    fromHost: row.host,
    fromSessionId: row.session_id,
    toHost: row.to_host,
    toSessionId: row.to_session_id,
    projectId: row.project_id,
    text: isPending ? withLiveWork(store, row) : row.text,
    status: isPending && machine.now() - row.created_at > HANDOFF_LIFE_MS ? 'expired' : row.status,
    createdAt: isoTime(row.created_at),
    takenAt: isoTime(row.taken_at),
  };
}

/** Gives a new session the oldest handoff that waits for its host in its project, with the work that comes with it. */
export function takeHandoff(mio: Mio, session: SessionRow): string {
  const { store, machine } = mio;
  const waiting = () =>
    store.get<HandoffRow>(
      `SELECT * FROM handoffs WHERE status = 'pending' AND to_host = @host AND project_id = @project_id
         AND session_id != @session_id AND created_at >= @oldest ORDER BY created_at`,
      { ...session, oldest: machine.now() - HANDOFF_LIFE_MS },
    );
  if (session.compacted || !waiting()) return '';
  return store.write('wakes', () => {
    const handoff = waiting();
    if (!handoff) return '';
    const text = withLiveWork(store, handoff);
    const sql = "UPDATE handoffs SET status = 'taken', to_session_id = ?, taken_at = ?, text = ? WHERE id = ?";
    store.run(sql, session.session_id, machine.now(), text, handoff.id);
    transferWork(mio, handoff.session_id, session);
    haltLoops(mio, handoff.session_id, 'stopped', 'Its work was handed off.');
    haltGoals(mio, handoff.session_id, 'Its work was handed off.');
    return text;
  });
}
