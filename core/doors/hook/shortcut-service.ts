// Spares a hook the start of Node or Electron, by answering it in the runtime.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { launcherPath } from '../../agents/adapter/launcher.ts';
import type { StartService } from '../../base/operations/service.ts';
import { MAX_SOCKET_PATH_BYTES } from '../../base/socket/address.ts';
import { type Machine, programPath } from '../../base/system/machine.ts';
import { findProgram } from '../../base/system/programs.ts';
import { hasAnyHookRun } from '../../manage/install/sightings.ts';
import { SOCKET_NAME } from './shortcut-script.ts';

const DRAIN_MS = 2000;

export interface ShortcutData {
  curl: string;
  mioHome: string;
}

/** `offer` writes the script again, should it have emptied itself. */
export type ShortcutOrder = 'offer' | 'stop';

/** On Windows Node listens only on named pipes, which curl cannot reach. */
function usableCurl({ platform, mioHome, env }: Machine): string | undefined {
  const fits = Buffer.byteLength(join(mioHome, 'run', SOCKET_NAME)) <= MAX_SOCKET_PATH_BYTES;
  return platform !== 'win32' && fits ? (findProgram('/usr/bin/curl', env) ?? findProgram('curl', env)) : undefined;
}

export const startHookShortcut: StartService = ({ mio, changes }) => {
  const { machine } = mio;
  const curl = usableCurl(machine);
  let worker: Worker | undefined;
  let ended: Promise<unknown> | undefined;
  const order = (message: ShortcutOrder) => worker?.postMessage(message);

  /** The thread's memory is spent only where hosts run hooks. */
  function offer(): void {
    order('offer');
    if (worker || !curl || !existsSync(launcherPath(machine)) || !hasAnyHookRun(mio.store)) return;
    worker = new Worker(programPath(machine, 'shortcut.worker'), {
      workerData: { curl, mioHome: machine.mioHome } satisfies ShortcutData,
      resourceLimits: { maxYoungGenerationSizeMb: 4 },
    });
    worker.on('error', (error) => mio.log.error('The runtime no longer answers hooks', error));
    ended = new Promise((resolve) => worker?.once('exit', resolve));
  }

  offer();
  const unsubscribe = changes.subscribe((topics) => topics.includes('sessions') && offer());
  return {
    async dispose() {
      unsubscribe();
      order('stop');
      await Promise.race([ended, sleep(DRAIN_MS, undefined, { ref: false })]);
    },
  };
};
