import type { Amendment } from '../../agents/turns/recorder.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { derivedId } from '../../base/system/ids.ts';
import { hasGap } from './gaps.ts';
import { digestTurn, unindexTurn } from './turn-indexing.ts';

/** Puts every known copy behind every original. Among equals the older file wins, since a fork comes after its parent. */
export const COPY_RANK = 2 ** 50;

interface Amended {
  id: string;
  sessionId: string;
}

/** Sets columns in the turns that meet a condition, and makes anew what is derived from them. */
function change(mio: Mio, columns: string, condition: string, values: object): void {
  const { store, machine } = mio;
  for (const { id } of store.all<{ id: string }>(`SELECT id FROM turns WHERE ${condition}`, values)) {
    store.write(['turns', 'memory'], () => {
      store.run(`UPDATE turns SET ${columns}, updated_at = @now WHERE id = @id`, { ...values, id, now: machine.now() });
      digestTurn(mio, id);
    });
  }
}

/** A sub-agent's turn is undone with the turn during which it began. */
export function beganInUndoneTurn(store: Store, sessionId: string, time: number): boolean {
  const sql = `SELECT undone FROM turns WHERE session_id = ? AND agent_id IS NULL AND started_at <= ?
    ORDER BY started_at DESC LIMIT 1`;
  return store.get<{ undone: number }>(sql, sessionId, time)?.undone === 1;
}

function setUndone(mio: Mio, turn: Amended, isUndone: boolean): void {
  const { store } = mio;
  const set = (id: string, undone: boolean) =>
    change(mio, 'undone = @undone', 'id = @id AND session_id = @sessionId AND undone != @undone', {
      ...turn,
      id,
      undone: Number(undone),
    });
  set(turn.id, isUndone);
  const delegated = store.all<{ id: string; started_at: number }>(
    `SELECT id, started_at FROM turns WHERE session_id = @sessionId AND agent_id IS NOT NULL
     AND started_at >= (SELECT started_at FROM turns WHERE id = @id AND agent_id IS NULL AND session_id = @sessionId)`,
    turn,
  );
  for (const { id, started_at } of delegated) set(id, beganInUndoneTurn(store, turn.sessionId, started_at));
}

function setTitle(mio: Mio, { id, sessionId }: Amended, { title, by }: Extract<Amendment, { type: 'title' }>): void {
  if (hasGap(mio.store, sessionId)) return;
  // A copy may yet go to the session that it came from.
  const first = `(SELECT id FROM turns WHERE session_id = @sessionId AND agent_id IS NULL
    ORDER BY source_rank >= ${COPY_RANK}, started_at, seq LIMIT 1)`;
  change(
    mio,
    'host_title = @title, renamed = @renamed',
    `id = ${by === 'summary' ? '@id AND session_id = @sessionId' : first}
     AND renamed <= @renamed AND (host_title IS NOT @title OR renamed != @renamed)`,
    { id, sessionId, title, renamed: Number(by === 'user') },
  );
}

function revert(mio: Mio, { sessionId, from, until, except }: Extract<Amendment, { type: 'reverted' }>): void {
  const standing = new Set(except);
  const turns = mio.store.all<{ id: string; started_at: number; undone: number }>(
    'SELECT id, started_at, undone FROM turns WHERE session_id = ? AND agent_id IS NULL AND started_at >= ? AND started_at < ?',
    sessionId,
    from,
    until,
  );
  for (const { id, started_at, undone } of turns) {
    const isUndone = !standing.has(started_at);
    if (isUndone !== Boolean(undone)) setUndone(mio, { id, sessionId }, isUndone);
  }
}

/** Unlike forgetting, this leaves no tombstone. */
export function discardTurn(mio: Mio, id: string): void {
  mio.store.write(['turns', 'memory'], () => {
    unindexTurn(mio, id);
    mio.store.run('DELETE FROM turns WHERE id = ?', id);
  });
}

function discard(mio: Mio, turn: Amended, condition: string): void {
  const sql = `SELECT 1 FROM turns WHERE id = @id AND session_id = @sessionId AND ${condition}`;
  if (mio.store.get(sql, turn)) discardTurn(mio, turn.id);
}

/** Call inside a write. Only a turn of the amendment's own session changes: a fork says nothing of the original. */
export function amendTurn(mio: Mio, host: string, amendment: Amendment): void {
  const turn = { id: derivedId('turn', host, amendment.key), sessionId: amendment.sessionId };
  if (amendment.type === 'undone') setUndone(mio, turn, amendment.isUndone);
  else if (amendment.type === 'reverted') revert(mio, amendment);
  else if (amendment.type === 'title') setTitle(mio, turn, amendment);
  else discard(mio, turn, amendment.type === 'discarded' ? 'true' : "answer = '' AND tool_calls = 0");
}
