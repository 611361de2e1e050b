import type { Caller } from '../../contract/caller.ts';
import type { RuntimeState } from '../../contract/runtime.ts';
import type { Machine } from '../system/machine.ts';
import { connectToRuntime } from './connection.ts';

/** Never starts a runtime. */
export async function runtimeState(machine: Machine): Promise<RuntimeState> {
  const connection = await connectToRuntime(machine);
  connection?.close();
  return { running: connection !== undefined, pid: connection?.pid ?? null };
}

/** Returns once the runtime has gone, with whether one was running. */
export async function stopRuntime(machine: Machine, caller: Caller): Promise<boolean> {
  const connection = await connectToRuntime(machine);
  await connection?.call({ operation: 'runtime.stop', input: {}, caller });
  await connection?.closed;
  return connection !== undefined;
}
