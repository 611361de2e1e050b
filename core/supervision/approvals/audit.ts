import { ensureProject } from '../../base/projects/identity.ts';
import { redactMessage } from '../../base/redaction/message.ts';
import { redact } from '../../base/redaction/redact.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { newId } from '../../base/system/ids.ts';
import { isoTime } from '../../base/system/text.ts';
import type { CommandDecision, CommandRequest } from '../../contract/approvals.ts';
import type { Caller } from '../../contract/caller.ts';
import { decoded, encoded, type Message, type Unworded } from '../../contract/message.ts';

const KEPT_ENTRIES = 20_000;

export interface CommandToRun {
  /** The exact text of a shell command, or an argv as `commandText` spells it. */
  command: string;
  /** The command for the user and the log, where redacting its text is not enough. */
  shown?: string | undefined;
  /** For the log, where what the user is shown holds variables' values. */
  logged?: string | undefined;
  cwd: string;
  /** One word for the user and the audit log: `job`, `restart`, `check`, `goal`. */
  purpose: string;
}

type RequestRow = Omit<CommandRequest, 'reason' | 'requestedAt' | 'decidedAt'> & {
  reason: string | null;
  requestedAt: number;
  decidedAt: number | null;
};

function toRequest(row: RequestRow): Unworded<CommandRequest> {
  return {
    ...row,
    reason: decoded(row.reason),
    requestedAt: isoTime(row.requestedAt),
    decidedAt: isoTime(row.decidedAt),
  };
}

/** `clause` is the SQL that follows WHERE. */
export function selectRequests(store: Store, clause: string, parameters: object = {}): Unworded<CommandRequest>[] {
  return store
    .all<RequestRow>(
      `SELECT id, command, cwd, purpose, door, host, session_id AS sessionId, project_id AS projectId, decision, reason,
         requested_at AS requestedAt, decided_at AS decidedAt
       FROM command_requests WHERE ${clause}`,
      parameters,
    )
    .map(toRequest);
}

export function recordRequest(
  { mio, caller }: { mio: Mio; caller: Pick<Caller, 'host' | 'sessionId'> & { door: string } },
  { command, shown = command, logged = shown, cwd, purpose }: CommandToRun,
  decision: CommandDecision,
  reason: Message | null,
): Unworded<CommandRequest> {
  const { store, machine } = mio;
  const now = machine.now();
  const row: RequestRow = {
    id: newId('cmd'),
    command: redact(logged),
    cwd,
    purpose,
    door: caller.door,
    host: caller.host ?? null,
    sessionId: caller.sessionId ?? null,
    projectId: ensureProject(mio, cwd).id,
    decision,
    reason: reason && encoded(redactMessage(reason)),
    requestedAt: now,
    decidedAt: decision === 'pending' ? null : now,
  };
  store.write('approvals', () => {
    const { lastInsertRowid } = store.run(
      `INSERT INTO command_requests VALUES (@id, @command, @cwd, @purpose, @door, @host, @sessionId, @projectId,
         @decision, @reason, @requestedAt, @decidedAt)`,
      row,
    );
    store.run('DELETE FROM command_requests WHERE rowid <= ?', Number(lastInsertRowid) - KEPT_ENTRIES);
  });
  return toRequest(row);
}

/** Those for a session's loops and goals, which quote them. Returns their ids. Call it inside a write. */
export function deleteSteeringRequests(store: Store, sessionId: string): string[] {
  const sql = "DELETE FROM command_requests WHERE session_id = ? AND purpose IN ('loop', 'goal') RETURNING id";
  return store.all<{ id: string }>(sql, sessionId).map(({ id }) => id);
}
