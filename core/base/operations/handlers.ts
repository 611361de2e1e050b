import type { Caller } from '../../contract/caller.ts';
import type { Unworded } from '../../contract/message.ts';
import type { OperationName, Output, ParsedInput } from '../../contract/operations.ts';
import type { Mio } from '../store/mio.ts';
import type { InvokeWithin } from './request.ts';

export interface Progress {
  message: string;
  done?: number;
  total?: number;
}

/** One call of an operation. */
export interface Call {
  mio: Mio;
  caller: Caller;
  /** Aborted when the caller cancels or goes away. */
  signal: AbortSignal;
  progress(progress: Progress): void;
  /** Calls another operation for the same caller, wherever it runs. */
  invoke: InvokeWithin;
}

export type Handler<Name extends OperationName> = (
  input: ParsedInput<Name>,
  call: Call,
) => Unworded<Output<Name>> | Promise<Unworded<Output<Name>>>;

/** One for each of the named operations. */
export type HandlersFor<Names extends OperationName> = { [Name in Names]: Handler<Name> };

/** Any number of them. Write `satisfies Handlers`, so that the wiring can tell which there are. */
export type Handlers = Partial<HandlersFor<OperationName>>;
