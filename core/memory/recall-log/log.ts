import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { codeOf } from '../../contract/errors.ts';
import type { RecordType } from '../../contract/memory.ts';
import { encoded, type Message } from '../../contract/message.ts';
import type { InjectionTrigger } from '../../contract/recall.ts';

/** The most memory that one session is given unasked, until it is compacted or cleared. */
export const SESSION_LIMIT_BYTES = 16_384;

export interface Recipient {
  host: string | null;
  sessionId: string | null;
  projectId: string | null;
}

export interface Recalled {
  id: string;
  type: RecordType;
  reason?: Message;
}

function logRecalls({ store, machine }: Mio, to: Recipient, records: Recalled[], injectionId: number | null): void {
  for (const { id, type, reason } of records) {
    store.run(
      `INSERT INTO recalls (record_id, record_type, project_id, host, session_id, via, injection_id, reason, created_at)
       VALUES (@id, @type, (SELECT id FROM projects WHERE id = @projectId), @host, @sessionId, @via, @injectionId, @reason, @now)`,
      {
        ...to,
        id,
        type,
        reason: reason ? encoded(reason) : null,
        injectionId,
        via: injectionId ? 'injection' : 'query',
        now: machine.now(),
      },
    );
  }
}

/** Skipped while another process writes: a search must not wait for its own bookkeeping. */
export function logQuery(mio: Mio, to: Recipient, records: Recalled[]): void {
  if (records.length === 0) return;
  const { db } = mio.store;
  const patience = db.pragma('busy_timeout', { simple: true });
  db.pragma('busy_timeout = 20');
  try {
    mio.store.write([], () => logRecalls(mio, to, records, null));
  } catch (error) {
    if (!codeOf(error)?.startsWith('SQLITE_BUSY')) mio.log.error('Could not log a search', error);
  } finally {
    db.pragma(`busy_timeout = ${patience}`);
  }
}

export function logInjection(
  mio: Mio,
  to: Recipient,
  trigger: InjectionTrigger,
  bytes: number,
  records: Recalled[],
): void {
  const { lastInsertRowid } = mio.store.run(
    `INSERT INTO injections (project_id, host, session_id, trigger, bytes, created_at)
     VALUES ((SELECT id FROM projects WHERE id = @projectId), @host, @sessionId, @trigger, @bytes, @now)`,
    { ...to, trigger, bytes, now: mio.machine.now() },
  );
  logRecalls(mio, to, records, Number(lastInsertRowid));
}

/** Call it inside the write that has just logged an injection. */
export function stampLatestInjection(store: Store, telling: string): void {
  store.run('UPDATE injections SET telling = ? WHERE id = (SELECT max(id) FROM injections)', telling);
}

/** Deletes those of an answer that never reached its session, so that their records can be told. Call it inside a write. */
export function dropInjections(store: Store, telling: string): { sessionId: string; trigger: InjectionTrigger }[] {
  store.run(
    'DELETE FROM recalls WHERE (session_id, injection_id) IN (SELECT session_id, id FROM injections WHERE telling = ?)',
    telling,
  );
  return store.all('DELETE FROM injections WHERE telling = ? RETURNING session_id AS sessionId, trigger', telling);
}

const IN_CONTEXT = 'session_id = @sessionId AND host IS @host AND in_context';

/** What a session has in its context: from injections, its own searches, or its host's own memory. */
export function alreadyTold(store: Store, to: Recipient): { ids: Set<string>; bytes: number } {
  const rows = store.all<{ id: string }>(
    `SELECT record_id AS id FROM recalls WHERE ${IN_CONTEXT} UNION ALL SELECT note_id FROM followed_facts WHERE owner = @host`,
    to,
  );
  const sent = store.get<{ bytes: number }>(
    `SELECT total(bytes) AS bytes FROM injections WHERE ${IN_CONTEXT} AND trigger NOT IN ('news', 'handoff')`,
    to,
  );
  return { ids: new Set(rows.map(({ id }) => id)), bytes: sent?.bytes ?? 0 };
}

export function resetContext(store: Store, to: Recipient): void {
  store.write([], () => {
    for (const table of ['recalls', 'injections'])
      store.run(`UPDATE ${table} SET in_context = 0 WHERE ${IN_CONTEXT}`, to);
  });
}

/** Call inside the write that deletes the record. */
export function forgetRecalls(store: Store, recordId: string): void {
  store.run('DELETE FROM recalls WHERE record_id = ?', recordId);
}
