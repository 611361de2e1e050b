import { setTimeout as sleep } from 'node:timers/promises';
import type { Caller } from '../../contract/caller.ts';
import { codeOf, MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import type { RuntimeState } from '../../contract/runtime.ts';
import type { Machine } from '../system/machine.ts';
import { localPid } from '../system/namespaces.ts';
import { connectToRuntime, type RuntimeConnection } from './connection.ts';
import { FrozenRuntime } from './frozen.ts';
import { markStoppedOnPurpose } from './stopped.ts';

/** Shorter than a call's patience, since whoever asks after the runtime may already have waited. */
const ANSWER_MS = 5000;
const SHUTDOWN_MS = 15_000;
const KILL_CHECKS = 25;

/** Never starts a runtime. */
export function reachRuntime(
  machine: Machine,
  patienceMs = ANSWER_MS,
): Promise<RuntimeConnection | FrozenRuntime | undefined> {
  return connectToRuntime(machine, patienceMs).catch((error) => {
    if (error instanceof FrozenRuntime) return error;
    throw error;
  });
}

export async function runtimeState(machine: Machine): Promise<RuntimeState> {
  const runtime = await reachRuntime(machine);
  if (runtime instanceof FrozenRuntime) return { running: true, pid: runtime.pid ?? null, problem: runtime.message };
  runtime?.close();
  return { running: runtime !== undefined, pid: runtime?.pid ?? null };
}

async function kill(machine: Machine, pid: number): Promise<void> {
  markStoppedOnPurpose(machine);
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    if (codeOf(error) !== 'ESRCH') throw error;
  }
  for (let check = 0; check < KILL_CHECKS; check++) {
    const runtime = await reachRuntime(machine, 200);
    if (!(runtime instanceof FrozenRuntime)) return runtime?.close();
    await sleep(20);
  }
  throw new MioError(
    'runtime_unavailable',
    say("Mio's runtime (pid {pid}) was killed, but the system has not yet let it go.", { pid }),
  );
}

/** Returns once the runtime has gone. One that does not answer, or does not finish, is killed. */
export async function stopRuntime(machine: Machine, caller: Caller): Promise<void> {
  const runtime = await reachRuntime(machine);
  if (!runtime) return;
  if (runtime instanceof FrozenRuntime) {
    if (!runtime.pid) throw runtime;
    return kill(machine, runtime.pid);
  }
  const stopping = runtime.call({ operation: 'runtime.stop', input: {}, caller }).then(() => runtime.closed);
  if ((await Promise.race([stopping, sleep(SHUTDOWN_MS, 'hung', { ref: false })])) !== 'hung') return;
  // The connection is still open, so the pid is still the runtime's.
  const pid = runtime.whereabouts && localPid(runtime.whereabouts);
  runtime.close();
  if (!pid)
    throw new MioError('runtime_unavailable', say("Mio's runtime does not stop, and cannot be ended from here."));
  await kill(machine, pid);
}
