import { type Message, say, verbatim, word } from './message.ts';

export type ErrorCode =
  | 'usage'
  | 'invalid_input'
  | 'not_found'
  | 'ambiguous'
  | 'conflict'
  | 'denied'
  | 'limit_exceeded'
  | 'cancelled'
  | 'timed_out'
  | 'unsupported'
  | 'config_invalid'
  | 'spawn_failed'
  | 'runtime_unavailable'
  | 'store_newer'
  | 'store_corrupt'
  | 'store_unwritable'
  | 'store_busy'
  | 'disk_full'
  | 'io'
  | 'internal';

/** The form in which a failure crosses every door. */
export interface Failure {
  code: ErrorCode;
  /** In English. */
  message: string;
  /** The same as data, for Mio's own processes and pages. */
  said?: Message;
}

export const failure = (code: ErrorCode, said: Message): Required<Failure> => ({ code, message: word(said), said });

/** As the command line, MCP and the dashboard's API give it. */
export const published = ({ code, message }: Failure): Failure => ({ code, message });

export type Reply<Value = unknown> = { ok: true; value: Value } | { ok: false; error: Failure };

/** An expected failure. Its message is a sentence for the user that names the cause and, where there is one, the fix. */
export class MioError extends Error implements Failure {
  readonly code: ErrorCode;
  readonly said: Message;

  constructor(code: ErrorCode, said: Message, options?: ErrorOptions) {
    super(word(said), options);
    this.said = said;
    this.name = 'MioError';
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** An error as part of another message. */
export function reasonOf(error: unknown): Message {
  return error instanceof MioError ? error.said : verbatim(messageOf(error));
}

/** The `code` of a Node or SQLite error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

export function toFailure(error: unknown): Required<Failure> {
  if (error instanceof MioError) return { code: error.code, message: error.message, said: error.said };
  const reason = reasonOf(error);
  if (error instanceof Error && error.name === 'AbortError') return failure('cancelled', say('Cancelled.'));
  if (codeOf(error) === 'ENOSPC') return failure('disk_full', say('The disk is full ({reason}).', { reason }));
  // Node explains in English only, so other languages say first what kind of failure it is.
  if (error instanceof Error && 'syscall' in error) return failure('io', say('{systemError}', { systemError: reason }));
  return failure('internal', say('{unexpectedError}', { unexpectedError: reason }));
}

export const toError = ({ code, message, said }: Failure): MioError => new MioError(code, said ?? verbatim(message));

export function unwrap<Value>(reply: Reply<Value>): Value {
  if (reply.ok) return reply.value;
  throw toError(reply.error);
}

export async function replyOf<Value>(work: () => Value | Promise<Value>): Promise<Reply<Value>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return { ok: false, error: toFailure(error) };
  }
}
