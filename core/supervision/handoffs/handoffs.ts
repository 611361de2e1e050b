import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { isoTime } from '../../base/system/text.ts';
import type { HostName } from '../../contract/host-names.ts';
import { say } from '../../contract/message.ts';
import type { Handoff } from '../../contract/wakes.ts';
import { lineBytes } from '../../memory/recall/wrap.ts';
import { holdTelling } from '../events/telling.ts';
import { fitting } from '../inbox/quoting.ts';
import { describeWork, liveWork, transferWork } from '../inbox/work.ts';
import { HANDOFF_LIFE_MS } from '../sessions/handed-on.ts';
import { deleteHistoryIn, type History } from '../sessions/history.ts';
import { findSession, isOpen, type SessionRow } from '../sessions/sessions.ts';
import { haltGoals } from '../steering/goals.ts';
import { haltLoops } from '../steering/loops.ts';
import { handoffText, type Part, withoutSources } from './parts.ts';

export interface HandoffRow {
  id: string;
  host: string;
  session_id: string;
  to_host: HostName;
  /** Also while it waits, if that session took over the work and its hook never printed the text. */
  to_session_id: string | null;
  project_id: string;
  /** JSON. While it waits, the live work is added when it is read. */
  parts: string;
  status: Handoff['status'];
  created_at: number;
  taken_at: number | null;
}

export const HANDOFF_BYTES = 4000;
export const WORK_BYTES = 800;

const partsOf = (row: Pick<HandoffRow, 'parts'>): Part[] => JSON.parse(row.parts);

const ownerOf = (row: HandoffRow): string => row.to_session_id ?? row.session_id;

/** Jobs start and end while a handoff waits. */
function withLiveWork(mio: Mio, row: HandoffRow): Part[] {
  const work = liveWork(mio, { sessionId: ownerOf(row) }).map((one) => `- ${describeWork(one)}`);
  const title = `Live jobs and watches, now yours (${work.length}):`;
  const text = ['', ...fitting([title, ...work], WORK_BYTES, lineBytes)].join('\n');
  const parts = partsOf(row).filter(({ isLiveWork }) => !isLiveWork);
  return work.length > 0 ? [...parts, { text, isLiveWork: true }] : parts;
}

export function toHandoff(mio: Mio, row: HandoffRow): Handoff {
  const isPending = row.status === 'pending';
  return {
    id: row.id,
    fromHost: row.host,
    fromSessionId: row.session_id,
    toHost: row.to_host,
    toSessionId: row.to_session_id,
    projectId: row.project_id,
    text: handoffText(isPending ? withLiveWork(mio, row) : partsOf(row)),
    status: isPending && mio.machine.now() - row.created_at > HANDOFF_LIFE_MS ? 'expired' : row.status,
    createdAt: isoTime(row.created_at),
    takenAt: isoTime(row.taken_at),
  };
}

/** For a handoff that a session is about to be started for, which must not get an older one instead. */
export function putHandoffFirst({ store, machine }: Mio, id: string): void {
  store.write('wakes', () => store.run('UPDATE handoffs SET awaited_at = ? WHERE id = ?', machine.now(), id));
}

/** Gives a new session the next handoff that waits for its host in its project, with the work that comes with it. */
export function takeHandoff(mio: Mio, session: SessionRow, telling: string): string {
  const { store, machine } = mio;
  function isFree({ to_session_id: id }: HandoffRow): boolean {
    const other = id === session.session_id ? undefined : findSession(store, id);
    return !other || !isOpen(mio, other);
  }
  const waiting = () =>
    store
      .all<HandoffRow>(
        `SELECT * FROM handoffs WHERE status = 'pending' AND to_host = @host AND project_id = @project_id
         AND session_id != @session_id AND created_at >= @oldest
       ORDER BY to_session_id IS @session_id DESC, awaited_at DESC, created_at`,
        { ...session, oldest: machine.now() - HANDOFF_LIFE_MS },
      )
      .find(isFree);
  if (session.compacted || !waiting()) return '';
  return store.write('wakes', () => {
    const handoff = waiting();
    if (!handoff) return '';
    const parts = withLiveWork(mio, handoff);
    const sql =
      "UPDATE handoffs SET status = 'taken', to_session_id = ?, taken_at = ?, parts = ?, telling = ? WHERE id = ?";
    holdTelling(machine, telling);
    store.run(sql, session.session_id, machine.now(), JSON.stringify(parts), telling, handoff.id);
    transferWork(mio, ownerOf(handoff), session);
    haltLoops(mio, handoff.session_id, 'stopped', say('Its work was handed off.'));
    haltGoals(mio, handoff.session_id, say('Its work was handed off.'));
    return handoffText(parts);
  });
}

/** Those that a failed telling took. Their taker keeps the work and the first claim. Call it inside a write. */
export function reopenHandoffs(store: Store, telling: string): number {
  const sql = "UPDATE handoffs SET status = 'pending', taken_at = NULL, telling = NULL WHERE telling = ?";
  return store.run(sql, telling).changes;
}

export function deleteHandoffs(store: Store, history: History): void {
  deleteHistoryIn(store, 'handoffs', 'created_at', history);
}

/** Takes out of every handoff, waiting or not, what it quotes of these notes and turns. Call it inside a write. */
export function dropFromHandoffs(store: Store, forgotten: ReadonlySet<string>): void {
  for (const row of store.all<Pick<HandoffRow, 'id' | 'parts'>>('SELECT id, parts FROM handoffs')) {
    const kept = JSON.stringify(withoutSources(partsOf(row), forgotten));
    if (kept !== row.parts) store.run('UPDATE handoffs SET parts = ? WHERE id = ?', kept, row.id);
  }
}
