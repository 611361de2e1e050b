import { existsSync } from 'node:fs';
import type { HandlersFor } from '../../base/operations/handlers.ts';
import type { RuntimeContext } from '../../base/operations/service.ts';
import { markStoppedOnPurpose } from '../../base/socket/stopped.ts';
import { startChangeFeed } from '../../base/store/changes.ts';
import type { Mio } from '../../base/store/mio.ts';
import { noticeCopy } from '../../base/system/home-identity.ts';
import { programPath } from '../../base/system/machine.ts';
import { isoTime } from '../../base/system/text.ts';
import { VERSION } from '../../base/system/version.ts';
import type { OperationName } from '../../contract/operations.ts';
import { disownSessions } from '../../supervision/tracking/other-home.ts';
import { disownWatches } from '../../supervision/watches/other-home.ts';
import { createDispatcher } from '../dispatch/dispatcher.ts';
import { localHandlers } from '../dispatch/local-handlers.ts';
import { prepareStore } from '../dispatch/prepare-store.ts';
import type { RuntimeLock } from './lock.ts';
import { listen } from './server.ts';
import { startServices } from './services.ts';
import { trimWhenIdle } from './trimming.ts';

const LOCK_CHECK_MS = 2000;

/** Runs every service until `stop` aborts, a client asks it to end, or its database or Mio itself has gone. */
export async function runRuntime(mio: Mio, lock: RuntimeLock, stop: AbortSignal): Promise<void> {
  const { machine, log } = mio;
  const startedAt = isoTime(machine.now());
  const { promise: ending, resolve: end } = Promise.withResolvers<void>();
  stop.addEventListener('abort', () => end());

  noticeCopy(machine, (copiedAt) => {
    disownSessions(mio, copiedAt);
    disownWatches(mio);
  });
  const changes = startChangeFeed(mio.store, log);
  const context: RuntimeContext = { mio, changes, dispatch: (request) => dispatch(request) };
  const services = startServices(context);
  const handlers: HandlersFor<OperationName> = {
    ...localHandlers,
    ...services.handlers,
    'runtime.info': () => ({ pid: process.pid, version: VERSION, home: machine.mioHome, startedAt }),
    'runtime.stop': () => {
      markStoppedOnPurpose(machine);
      // Lets the reply go out first.
      setImmediate(end);
      return { pid: process.pid };
    },
  };
  const dispatch = createDispatcher(mio, handlers, { prepareStore });
  const server = await listen(context, {
    meet(caller) {
      for (const service of services.started) service.meet?.(caller);
    },
    retire: end,
  });
  const isInPlace = () => lock.isHeld() && !mio.wasReplaced() && existsSync(programPath(machine, 'runtime'));
  const lockCheck = setInterval(() => isInPlace() || end(), LOCK_CHECK_MS);
  const stopTrimming = trimWhenIdle(machine);
  log.info(`Runtime ${VERSION} started`);

  await ending;
  clearInterval(lockCheck);
  stopTrimming();
  server.close(lock.isHeld());
  for (const service of services.started.toReversed()) {
    try {
      await service.dispose();
    } catch (error) {
      log.error('A service did not stop cleanly', error);
    }
  }
  changes.dispose();
}
