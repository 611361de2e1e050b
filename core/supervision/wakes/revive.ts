import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createConnection } from 'node:net';
import { promisify } from 'node:util';
import { readEndpoint } from '../../base/socket/address.ts';
import { wasStoppedOnPurpose } from '../../base/socket/stopped.ts';
import type { Mio } from '../../base/store/mio.ts';
import { databasePath } from '../../base/store/open.ts';
import { type Machine, nodeModeEnv, programPath } from '../../base/system/machine.ts';
import { awaitsWake, openSessions } from '../sessions/sessions.ts';
import { activeGoal } from '../steering/goals.ts';
import { activeLoops } from '../steering/loops.ts';

const CHECK_MS = 5000;
const AFTER_FAILURE_MS = 60_000;

function isRuntimeNeeded(mio: Mio): boolean {
  const { store } = mio;
  return openSessions(mio).some(
    ({ session_id: id }) => awaitsWake(store, id) || activeGoal(store, id) || activeLoops(store, id).length > 0,
  );
}

/** Not through the runtime's client, which would bring its schemas into every hook's bundle. */
function isListening(machine: Machine): Promise<boolean> {
  const endpoint = readEndpoint(machine);
  if (!endpoint) return Promise.resolve(false);
  const socket = createConnection(endpoint.address);
  return new Promise<boolean>((resolve) => {
    socket.on('connect', () => resolve(true)).on('error', () => resolve(false));
  }).finally(() => socket.destroy());
}

async function revive(mio: Mio): Promise<void> {
  const { machine, log } = mio;
  if (wasStoppedOnPurpose(machine) || !existsSync(databasePath(machine)) || !isRuntimeNeeded(mio)) return;
  if (await isListening(machine)) return;
  log.info('The runtime is gone while a session waits for a wake. Starting another.');
  await promisify(execFile)(machine.executable, [programPath(machine, 'mio'), 'runtime', 'start'], {
    cwd: machine.mioHome,
    env: { ...machine.env, ...nodeModeEnv(machine), MIO_HOME: machine.mioHome },
    windowsHide: true,
  });
}

/** For the processes that live as long as a session: with no tray app, nothing else would replace a dead runtime. */
export function keepRuntimeForWakes(mio: Mio): void {
  const checkIn = (delay: number) => setTimeout(check, delay).unref();
  async function check(): Promise<void> {
    try {
      await revive(mio);
      checkIn(CHECK_MS);
    } catch (error) {
      mio.log.error('The runtime could not be started again', error);
      checkIn(AFTER_FAILURE_MS);
    }
  }
  checkIn(CHECK_MS);
}
