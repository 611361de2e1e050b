import { spawn } from 'node:child_process';
import { type Machine, nodeModeEnv, programPath } from '../system/machine.ts';
import { readEndpoint } from './address.ts';

/**
 * For whoever has just migrated the database, in which the older runtime can no longer record an exit or a verdict.
 * Another process does the replacing, since this one may be a hook that is about to exit.
 */
export function replaceOlderRuntime(machine: Machine): void {
  if (!readEndpoint(machine)) return;
  spawn(machine.executable, [programPath(machine, 'mio'), 'runtime', 'start'], {
    cwd: machine.mioHome,
    env: { ...machine.env, ...nodeModeEnv(machine), MIO_HOME: machine.mioHome },
    stdio: 'ignore',
    detached: true,
    windowsHide: true,
  })
    // The next call that needs the runtime replaces it, and can say what went wrong.
    .on('error', () => {})
    .unref();
}
