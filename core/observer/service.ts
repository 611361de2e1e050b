import type { BackfillProgress } from '../contract/observer.ts';
import type { StartService } from '../runtime/service.ts';
import { follow } from './follow.ts';

export const startObserver: StartService = ({ mio, changes }) => {
  let progress: BackfillProgress | null = null;
  const following = follow(mio, changes, {
    inBackground: true,
    onProgress(latest) {
      if (latest !== progress) changes.announce('observer');
      progress = latest;
    },
  });
  return {
    handlers: { 'observer.progress': () => ({ progress }) },
    meet: ({ env }) => following.lookIn(env),
    dispose: following.stop,
  };
};
