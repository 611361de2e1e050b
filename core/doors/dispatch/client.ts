import type { Dispatch } from '../../base/operations/request.ts';
import type { RuntimeConnection } from '../../base/socket/connection.ts';
import { ensureRuntime } from '../../base/socket/launch.ts';
import type { Mio } from '../../base/store/mio.ts';
import { createDispatcher } from './dispatcher.ts';
import { localHandlers } from './local-handlers.ts';
import { prepareStore } from './prepare-store.ts';

export interface Client {
  dispatch: Dispatch;
  close(): Promise<void>;
}

/** How the CLI and the sidecar reach operations: in this process where possible, else through the runtime. */
export function openClient(mio: Mio): Client {
  let connecting: Promise<RuntimeConnection> | undefined;
  let dispatch: Dispatch | undefined;
  // A sidecar outlives a restore.
  mio.followReplacement();

  function connection(): Promise<RuntimeConnection> {
    if (!connecting) {
      connecting = ensureRuntime(mio.machine);
      const reset = () => {
        connecting = undefined;
      };
      connecting.then(({ closed }) => closed).then(reset, reset);
    }
    return connecting;
  }

  const forward: Dispatch = async (request) => (await connection()).call(request);
  return {
    dispatch(request) {
      // At the first call, since help and a list of tools need no handler.
      dispatch ??= createDispatcher(mio, localHandlers, { forward, prepareStore });
      return dispatch(request);
    },
    close: async () => (await connecting?.catch(() => undefined))?.close(),
  };
}
