import type { Call } from '../../base/operations/handlers.ts';
import { derivedId } from '../../base/system/ids.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';

/** Makes an operation safe to retry. Does nothing without a `requestId`. */
export interface Request {
  /** The watch that this request has already acted on. */
  done(): string | undefined;
  /** Call it inside the write that carries the request out. */
  record(watchId: string): void;
}

export function requestOf({ mio, caller }: Call, action: string, input: { requestId?: string | undefined }): Request {
  const { requestId } = input;
  if (requestId === undefined) return { done: () => undefined, record() {} };
  // Agents choose ids such as "1", so each session has its own.
  const key = derivedId('request', caller.sessionId ?? caller.cwd ?? '', requestId);
  const fingerprint = derivedId(action, key, JSON.stringify(input));
  return {
    done() {
      const earlier = mio.store.get<{ fingerprint: string; watchId: string }>(
        'SELECT fingerprint, watch_id AS watchId FROM watch_requests WHERE key = ?',
        key,
      );
      if (!earlier || earlier.fingerprint === fingerprint) return earlier?.watchId;
      throw new MioError(
        'conflict',
        say('The requestId "{requestId}" was already used for a different request.', { requestId }),
      );
    },
    record(watchId) {
      mio.store.run('INSERT INTO watch_requests VALUES (?, ?, ?)', key, fingerprint, watchId);
    },
  };
}
