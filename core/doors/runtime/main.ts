import { getPriority, setPriority } from 'node:os';
import { reportFailure } from '../../base/operations/failure.ts';
import { EXIT_ALREADY_RUNNING, leaveStartFailure } from '../../base/socket/launch.ts';
import { openMio } from '../../base/store/mio.ts';
import { currentMachine } from '../../base/system/machine.ts';
import { encoded } from '../../contract/message.ts';
import { takeRuntimeLock } from './lock.ts';
import { runRuntime } from './runtime.ts';

async function main(): Promise<number> {
  const mio = openMio(currentMachine(__dirname), 'runtime');
  const stop = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => stop.abort());
  // One failed timer, on a full disk say, must not end the supervision of every job. The store is transactional.
  process.on('uncaughtException', (error) => mio.log.error('Uncaught failure', error));
  try {
    // Chromium raises its own priority where it may, and every job would inherit that.
    if (getPriority() < 0) setPriority(0);
    const lock = takeRuntimeLock(mio.machine);
    if (!lock) return EXIT_ALREADY_RUNNING;
    await runRuntime(mio, lock, stop.signal);
    mio.close();
    lock.release();
    return 0;
  } catch (error) {
    leaveStartFailure(mio.machine, encoded(reportFailure(mio, error).said));
    return 1;
  }
}

main().then(process.exit, () => process.exit(1));
