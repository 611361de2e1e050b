import type { Caller } from '../../contract/caller.ts';
import type { ChangeFeed } from '../store/changes.ts';
import type { Mio } from '../store/mio.ts';
import type { Disposer } from '../system/machine.ts';
import type { Handlers } from './handlers.ts';
import type { Dispatch } from './request.ts';

export interface RuntimeContext {
  mio: Mio;
  changes: ChangeFeed;
  /** Usable once every service has started, so not from a `start...` function itself. */
  dispatch: Dispatch;
}

/** A long-lived part of the runtime. Services meet through the store and the change feed. */
export interface Service {
  /** For operations marked `inRuntime`. */
  handlers?: Handlers;
  /** Hears of each new connection's first caller, whose environment may reveal a host's folders. */
  meet?(caller: Caller): void;
  dispose: Disposer;
}

/** For a service with handlers write `satisfies StartService`, so that the wiring can tell which they are. */
export type StartService = (context: RuntimeContext) => Service;
