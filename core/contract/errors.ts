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
  message: string;
}

export type Reply<Value = unknown> = { ok: true; value: Value } | { ok: false; error: Failure };

/** An expected failure. Its message is a sentence for the user that names the cause and, where there is one, the fix. */
export class MioError extends Error implements Failure {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = 'MioError';
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a Node or SQLite error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

export function toFailure(error: unknown): Failure {
  if (error instanceof MioError) return { code: error.code, message: error.message };
  const message = messageOf(error);
  if (error instanceof Error && error.name === 'AbortError') return { code: 'cancelled', message: 'Cancelled.' };
  if (codeOf(error) === 'ENOSPC') return { code: 'disk_full', message: `The disk is full (${message}).` };
  return { code: error instanceof Error && 'syscall' in error ? 'io' : 'internal', message };
}

export function unwrap<Value>(reply: Reply<Value>): Value {
  if (reply.ok) return reply.value;
  throw new MioError(reply.error.code, reply.error.message);
}

export async function replyOf<Value>(work: () => Value | Promise<Value>): Promise<Reply<Value>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return { ok: false, error: toFailure(error) };
  }
}
