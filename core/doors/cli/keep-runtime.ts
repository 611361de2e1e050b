import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectToRuntime } from '../../base/socket/connection.ts';
import { ensureRuntime } from '../../base/socket/launch.ts';
import { wasStoppedOnPurpose } from '../../base/socket/stopped.ts';
import { messageOf } from '../../contract/errors.ts';
import type { Cli } from './cli.ts';

const PAUSE_MS = 1000;

/** Starts the runtime and the stacks of a login, and the runtime again whenever it dies. A stop on purpose is respected. */
export async function keepRuntime({ mio: { machine }, invoke, terminal, interrupted }: Cli): Promise<void> {
  const ended = once(interrupted, 'abort');
  await invoke('runtime.info', {});
  invoke('stacks.login', {}).catch((error) => terminal.note(`mio: ${messageOf(error)}`));
  while (!interrupted.aborted) {
    const connection = await (wasStoppedOnPurpose(machine) ? connectToRuntime : ensureRuntime)(machine);
    if (connection) await Promise.race([connection.closed, ended]);
    connection?.close();
    await sleep(PAUSE_MS, undefined, { signal: interrupted }).catch(() => {});
  }
}
