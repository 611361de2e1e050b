import type { Caller } from '../contract/caller.ts';
import { type Failure, MioError, toFailure } from '../contract/errors.ts';
import type { Operation } from '../contract/operation.ts';
import { type Invoke, isOperationName, operations } from '../contract/operations.ts';
import { takeOverOldHome } from '../legacy/take-over.ts';
import { dropBallast } from '../store/ballast.ts';
import { explainStoreError } from '../store/failures.ts';
import type { Mio } from '../store/mio.ts';
import { redact } from '../system/redact.ts';
import { clip } from '../system/text.ts';
import type { Call, Handlers, Progress } from './handlers.ts';
import { validate } from './validate.ts';

export interface Request {
  operation: string;
  input: unknown;
  caller: Caller;
  signal?: AbortSignal;
  progress?: (progress: Progress) => void;
}

export type Dispatch = (request: Request) => Promise<unknown>;

const MAX_MESSAGE_LENGTH = 4000;

/** These must find the store as it is, or answer at once. An import reports the old records itself. */
const WITHOUT_TAKE_OVER = /^(runtime\.|data\.(import|restore|backups)$)/;

/** `forward` takes the operations that must run in the runtime; the runtime itself has none. */
export function createDispatcher(mio: Mio, handlers: Handlers, forward?: Dispatch): Dispatch {
  // Making a schema takes half a millisecond, and keeping them all would take megabytes. Calls come in runs.
  let latest: { name: string; schema: ReturnType<Operation['input']> } | undefined;
  const dispatch: Dispatch = async (request) => {
    const { operation: name, caller } = request;
    if (!isOperationName(name)) throw new MioError('not_found', `There is no operation "${name}".`);
    const operation: Operation = operations[name];
    if (!operation.doors.includes(caller.door)) {
      throw new MioError('denied', `${name} is available only through: ${operation.doors.join(', ')}.`);
    }
    if (latest?.name !== name) latest = { name, schema: operation.input() };
    const input = validate(latest.schema, request.input ?? {});
    const isDryRun = name.startsWith('hosts.') && Object(input).dryRun;
    if (!WITHOUT_TAKE_OVER.test(name) && !isDryRun) takeOverOldHome(mio, caller.cwd);
    if (operation.inRuntime && forward) return forward(request);
    // The table ties each handler to its schema, which the compiler cannot follow through a variable name.
    const handler = handlers[name] as ((input: unknown, call: Call) => unknown) | undefined;
    if (!handler) throw new MioError('runtime_unavailable', `${name} is not available. See Mio's runtime log.`);
    return handler(input, {
      mio,
      caller,
      signal: request.signal ?? new AbortController().signal,
      progress: request.progress ?? (() => {}),
      invoke: invoker(dispatch, request),
    });
  };
  return dispatch;
}

/** The typed way to call operations as one caller. */
export function invoker(dispatch: Dispatch, as: Omit<Request, 'operation' | 'input'>): Invoke {
  return ((operation, input) => dispatch({ ...as, operation, input })) as Invoke;
}

/** What a door shows for an error, which may quote the input. Bugs are logged with their stack. */
export function reportFailure(mio: Mio, error: unknown): Failure {
  const { code, message } = toFailure(explainStoreError(error, mio.machine));
  if (code === 'internal') mio.log.error('Unexpected failure', error);
  // Only once someone has been told, since work in the background would use the room up unseen.
  if (code === 'disk_full') dropBallast(mio.machine);
  return { code, message: clip(redact(message), MAX_MESSAGE_LENGTH) };
}
