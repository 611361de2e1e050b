import type { StartService } from '../../base/operations/service.ts';
import type { BackfillProgress } from '../../contract/observer.ts';
import { follow } from './follow.ts';
import { observeOnceWith } from './handlers.ts';
import { ReaderProcess } from './reader-process.ts';

export const startObserver = (({ mio, changes }) => {
  let progress: BackfillProgress | null = null;
  const following = follow(mio, changes, {
    inBackground: true,
    onProgress(latest) {
      if (latest !== progress) changes.announce('observer');
      progress = latest;
    },
  });
  const readers = new Set<ReaderProcess>();
  // Asked from a window, a long reading would otherwise hold up the runtime.
  const once = observeOnceWith(async (_, { signal, progress: report, ...request }) => {
    const reader = new ReaderProcess(mio.machine);
    const stop = () => reader.stop();
    readers.add(reader);
    signal?.addEventListener('abort', stop);
    try {
      return await reader.read(request, (latest) => report?.({ message: 'Reading history', ...latest }));
    } catch (error) {
      signal?.throwIfAborted();
      throw error;
    } finally {
      signal?.removeEventListener('abort', stop);
      readers.delete(reader);
      await stop();
    }
  });
  return {
    handlers: { 'observer.progress': () => ({ progress }), 'observer.once': once },
    meet: ({ env }) => following.lookIn(env),
    async dispose() {
      await Promise.all([following.stop(), ...[...readers].map((reader) => reader.stop())]);
    },
  };
}) satisfies StartService;
