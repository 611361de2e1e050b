import { type Log, openLog } from '../system/log.ts';
import type { Machine } from '../system/machine.ts';
import { type OpenOptions, openStore } from './open.ts';
import type { Store } from './store.ts';

/** What nearly every part of Mio works with. */
export interface Mio {
  readonly machine: Machine;
  readonly store: Store;
  readonly log: Log;
  /** The next use of `store` opens it again. */
  close(): void;
}

/** Opens the store on first use: listing tools, printing help and restoring a backup must work without it. */
export function openMio(machine: Machine, logName: string, options?: OpenOptions): Mio {
  let store: Store | undefined;
  return {
    machine,
    log: openLog(machine, logName),
    get store() {
      store ??= openStore(machine, options);
      return store;
    },
    close() {
      store?.close();
      store = undefined;
    },
  };
}
