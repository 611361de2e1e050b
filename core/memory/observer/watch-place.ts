import { resolve } from 'node:path';
import { watch } from 'chokidar';
import type { Place } from '../../agents/adapter/transcripts.ts';
import type { Disposer } from '../../base/system/machine.ts';
import { filesIn, pathWithin } from './places.ts';

interface PlaceListener {
  changed(path: string): void;
  /** Whatever was written before this may have gone unseen. */
  ready(): void;
  failed(error: unknown): void;
}

/**
 * Tracks folders only and takes the files from their raw events. Tracking each file would cost kilobytes apiece, and
 * a stat of all its neighbours whenever one grows.
 */
export function watchPlace(place: Place, listener: PlaceListener): Disposer {
  const root = resolve(place.root);
  const within = (path: string) => pathWithin(place, resolve(path));
  const watcher = watch(root, {
    ignoreInitial: true,
    ignored: (path, stats) =>
      resolve(path) !== root && (stats?.isFile() || /\.jsonl?$/.test(path) || !place.folders.test(within(path))),
  });
  watcher.on('raw', (_event, name, details) => {
    const { watchedPath } = details as { watchedPath?: string };
    // A database's writes go to a file beside it.
    const path = resolve(watchedPath ?? root, name ?? '').replace(/-(?:wal|journal)$/, '');
    if (place.files.test(within(path))) listener.changed(path);
  });
  watcher.on('addDir', (folder) => {
    // Its first files can be written before the watch on it begins, which follows this event.
    setTimeout(() => {
      if (!watcher.closed) for (const path of filesIn(place, undefined, `${within(folder)}/`)) listener.changed(path);
    }, 100).unref();
  });
  watcher.on('ready', listener.ready).on('error', listener.failed);
  return () => watcher.close();
}
