// Opens devices that then answer no ioctl. Landlock binds the thread that asks for it for good, hence one of its own.
import { constants, openSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { libc } from './libc.ts';

const PR_SET_NO_NEW_PRIVS = 38;
const LANDLOCK_RESTRICT_SELF = 446;

const calls = libc(workerData.programs);
calls?.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
const isRestricted = calls?.restrictThread(LANDLOCK_RESTRICT_SELF, workerData.ruleset, 0) === 0;
Atomics.store(workerData.prepared, 0, 1);
Atomics.notify(workerData.prepared, 0);
if (!isRestricted) throw new Error('Landlock refused.');

parentPort?.on('message', (path: string) => {
  parentPort?.postMessage(openSync(path, constants.O_WRONLY | constants.O_NOCTTY));
});
