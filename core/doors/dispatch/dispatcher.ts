import type { Call, Handlers } from '../../base/operations/handlers.ts';
import { type Dispatch, invoker } from '../../base/operations/request.ts';
import { validate } from '../../base/operations/validate.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Caller } from '../../contract/caller.ts';
import { MioError } from '../../contract/errors.ts';
import { say, worded } from '../../contract/message.ts';
import type { Operation } from '../../contract/operation.ts';
import { isOperationName, operations } from '../../contract/operations.ts';
import { withExactMoment } from './moments.ts';

interface Wiring {
  /** Takes the operations that must run in the runtime; the runtime itself has none. */
  forward?: Dispatch | undefined;
  /** Brings into the store what the caller expects to find there, and takes out what was forgotten. */
  prepareStore?(mio: Mio, caller: Caller): Promise<void>;
}

export function createDispatcher(mio: Mio, handlers: Handlers, { forward, prepareStore }: Wiring = {}): Dispatch {
  // Making a schema takes half a millisecond, and keeping them all would take megabytes. Calls come in runs.
  let latest: { name: string; schema: ReturnType<Operation['input']> } | undefined;
  const dispatch: Dispatch = async (request) => {
    const { operation: name, caller } = request;
    if (!isOperationName(name)) throw new MioError('not_found', say('There is no operation "{name}".', { name }));
    const operation: Operation = operations[name];
    if (!operation.doors.includes(caller.door)) {
      throw new MioError(
        'denied',
        say('{name} is available only through: {doors|, }.', { name, doors: operation.doors }),
      );
    }
    if (latest?.name !== name) latest = { name, schema: operation.input() };
    const { schema } = latest;
    const given = request.input ?? {};
    const exact = operation.moment ? withExactMoment(operation.moment, given, mio.machine.now()) : given;
    const input = validate(schema, exact);
    const isAsFound = operation.storeAsFound === 'inDryRun' ? Object(input).dryRun : operation.storeAsFound;
    if (!isAsFound) await prepareStore?.(mio, caller);
    if (operation.inRuntime && forward) return forward({ ...request, input: exact });
    // The table ties each handler to its schema, which the compiler cannot follow through a variable name.
    const handler = handlers[name] as ((input: unknown, call: Call) => unknown) | undefined;
    if (!handler)
      throw new MioError('runtime_unavailable', say("{name} is not available. See Mio's runtime log.", { name }));
    const result = await handler(input, {
      mio,
      caller,
      signal: request.signal ?? new AbortController().signal,
      progress: request.progress ?? (() => {}),
      invoke: invoker(dispatch, request),
    });
    // What the caller is told is done must last through a power cut.
    if (operation.effect !== 'read') mio.sync();
    return request.unworded ? result : worded(result);
  };
  return dispatch;
}
