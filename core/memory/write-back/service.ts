import type { StartService } from '../../base/operations/service.ts';
import { syncWriteBack } from './sync.ts';

/** A working agent changes its turn many times a second. */
const SETTLE_MS = 2000;

export const startWriteBack: StartService = ({ mio, changes }) => {
  let timer: NodeJS.Timeout | undefined;

  function schedule(): void {
    timer ??= setTimeout(() => {
      timer = undefined;
      syncWriteBack(mio).catch((error) => mio.log.error('Write-back failed', error));
    }, SETTLE_MS);
  }

  schedule();
  const unsubscribe = changes.subscribe((topics) => {
    if (topics.some((topic) => topic === 'turns' || topic === 'settings' || topic === 'projects')) schedule();
  });
  return {
    dispose() {
      unsubscribe();
      clearTimeout(timer);
    },
  };
};
