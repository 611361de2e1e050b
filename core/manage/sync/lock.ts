import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { takeFileLock } from '../../base/store/file-lock.ts';
import { privateFolder } from '../../base/system/home.ts';
import type { Asker } from './round.ts';

const RETRY_MS = 100;

/** One at a time in a home, whichever the process. */
export async function alone<Result>({ mio, signal, progress }: Asker, work: () => Promise<Result>): Promise<Result> {
  const path = join(privateFolder(mio.machine, 'run'), 'sync.lock');
  for (;;) {
    const release = takeFileLock(path, 0);
    if (release) return work().finally(release);
    progress({ message: 'Waiting for the sync that is under way' });
    await setTimeout(RETRY_MS, undefined, { signal });
  }
}
