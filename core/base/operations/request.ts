import type { Caller } from '../../contract/caller.ts';
import type { Invoke } from '../../contract/operations.ts';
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

/** The typed way to call operations as one caller. */
export function invoker(dispatch: Dispatch, as: Omit<Request, 'operation' | 'input'>): Invoke {
  return ((operation, input) => dispatch({ ...as, operation, input })) as Invoke;
}
