import type { Caller } from '../../contract/caller.ts';
import type { Unworded } from '../../contract/message.ts';
import type { Input, Invoke, OperationName, Output } from '../../contract/operations.ts';
import type { Progress } from './handlers.ts';

export interface Request {
  operation: string;
  input: unknown;
  caller: Caller;
  /** Leaves the result's messages as data, for a caller that words them itself. Otherwise they are English. */
  unworded?: boolean | undefined;
  signal?: AbortSignal;
  progress?: (progress: Progress) => void;
}

export type Dispatch = (request: Request) => Promise<unknown>;

/** With `unworded`, the result's messages stay data, for a handler that passes them on. */
export interface InvokeWithin extends Invoke {
  <Name extends OperationName>(name: Name, input: Input<Name>, form: 'unworded'): Promise<Unworded<Output<Name>>>;
}

/** The typed way to call operations as one caller. */
export function invoker(dispatch: Dispatch, as: Omit<Request, 'operation' | 'input'>): InvokeWithin {
  const invoke = (operation: string, input: unknown, form?: 'unworded') =>
    dispatch({ ...as, operation, input, unworded: form === 'unworded' });
  return invoke as InvokeWithin;
}
