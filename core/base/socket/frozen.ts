// A runtime whose socket still takes connections, which proves that it lives, but that no longer answers them.
import { join } from 'node:path';
import { MioError } from '../../contract/errors.ts';
import type { Machine } from '../system/machine.ts';
import { localPid, readProc } from '../system/namespaces.ts';
import type { Endpoint } from './address.ts';

const STATES: Record<string, string> = {
  T: 'it has been suspended',
  t: 'a debugger holds it',
  D: 'it waits for a disk or a network drive',
  R: 'it is busy',
};

export class FrozenRuntime extends MioError {
  /** Undefined where it cannot be seen from here. */
  readonly pid: number | undefined;

  constructor(machine: Machine, { owner }: Endpoint) {
    const pid = owner && localPid(owner);
    const state = pid && STATES[/^State:\s*(\w)/m.exec(readProc(`${pid}/status`))?.[1] ?? ''];
    const problem = `Mio's runtime${pid ? ` (pid ${pid})` : ''} does not answer${state ? `: ${state}` : ''}.`;
    const cure = pid
      ? '"mio runtime stop" ends it, and jobs keep running.'
      : 'Its process cannot be found from here. End it where it was started; jobs keep running.';
    super('runtime_unavailable', `${problem} ${cure} Its log is ${join(machine.mioHome, 'logs', 'runtime.log')}.`);
    this.pid = pid;
  }
}
