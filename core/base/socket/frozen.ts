// A runtime whose socket still takes connections, which proves that it lives, but that no longer answers them.
import { join } from 'node:path';
import { MioError } from '../../contract/errors.ts';
import { type Message, say, sentences } from '../../contract/message.ts';
import type { Machine } from '../system/machine.ts';
import { localPid, readProc } from '../system/namespaces.ts';
import type { Endpoint } from './address.ts';

const STATES: Record<string, Message> = {
  T: say('it has been suspended'),
  t: say('a debugger holds it'),
  D: say('it waits for a disk or a network drive'),
  R: say('it is busy'),
};

export class FrozenRuntime extends MioError {
  /** Undefined where it cannot be seen from here. */
  readonly pid: number | undefined;

  constructor(machine: Machine, { owner }: Endpoint) {
    const pid = owner && localPid(owner);
    const state = pid && STATES[/^State:\s*(\w)/m.exec(readProc(`${pid}/status`))?.[1] ?? ''];
    const runtime = pid ? say("Mio's runtime (pid {pid})", { pid }) : say("Mio's runtime");
    const problem = state
      ? say('{runtime} does not answer: {state}.', { runtime, state })
      : say('{runtime} does not answer.', { runtime });
    const cure = pid
      ? say('"mio runtime stop" ends it, and jobs keep running.')
      : say('Its process cannot be found from here. End it where it was started; jobs keep running.');
    const log = say('Its log is {path}.', { path: join(machine.mioHome, 'logs', 'runtime.log') });
    super('runtime_unavailable', sentences(problem, cure, log));
    this.pid = pid;
  }
}
