import { statSync } from 'node:fs';
import { type Log, openLog } from '../system/log.ts';
import type { Machine } from '../system/machine.ts';
import { type OpenOptions, openStore } from './open.ts';
import type { Store } from './store.ts';

/** What nearly every part of Mio works with. */
export interface Mio {
  readonly machine: Machine;
  readonly store: Store;
  readonly log: Log;
  /** Whether the open database has been moved or deleted, as a restore does with a damaged one. */
  wasReplaced(): boolean;
  /** From now on `store` is opened again when its file was replaced. Writes to the old one would be lost. */
  followReplacement(): void;
  /** Puts on the disk what this process has committed. Opens nothing. */
  sync(): void;
  /** The next use of `store` opens it again. */
  close(): void;
}

const fileOf = ({ db }: Store) => statSync(db.name, { bigint: true, throwIfNoEntry: false })?.ino;

/** Opens the store on first use: listing tools, printing help and restoring a backup must work without it. */
export function openMio(machine: Machine, logName: string, options?: OpenOptions): Mio {
  let store: Store | undefined;
  let file: bigint | undefined;
  let follows = false;

  const wasReplaced = () => store !== undefined && !store.db.inTransaction && fileOf(store) !== file;

  function close(): void {
    store?.close();
    store = undefined;
  }

  return {
    machine,
    log: openLog(machine, logName),
    get store() {
      if (follows && wasReplaced()) close();
      if (!store) {
        store = openStore(machine, options);
        file = fileOf(store);
      }
      return store;
    },
    wasReplaced,
    followReplacement() {
      follows = true;
    },
    sync() {
      if (!wasReplaced()) store?.sync();
    },
    close,
  };
}
