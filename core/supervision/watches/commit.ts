import { isDeepStrictEqual } from 'node:util';
import type { Mio } from '../../base/store/mio.ts';
import { endEpisodes } from '../events/episodes.ts';
import { recordEvent } from '../events/record-event.ts';
import { saveWatch, type WatchRow } from './rows.ts';
import type { Step } from './rules.ts';
import { deleteSpec } from './spec.ts';

/** Whether a step must be stored at once. The rest only saves the next runtime some reading. */
export function isNews(before: WatchRow, { watch, notices, endings }: Step): boolean {
  const shown = ({ lifecycle, taskState, health, detail, progress }: WatchRow) => {
    return [lifecycle, taskState, health, detail, progress.members, progress.stall];
  };
  return notices.length > 0 || endings.length > 0 || !isDeepStrictEqual(shown(before), shown(watch));
}

/** Stores the watch with its events and episodes in one transaction, so that a crash repeats or loses none. */
export function commit(mio: Mio, { watch, notices, endings }: Step, alongside?: () => void): void {
  const { store, machine } = mio;
  store.write('watches', () => {
    saveWatch(store, watch);
    for (const { state, kinds } of endings) endEpisodes(mio, watch.id, state, kinds);
    const source = { source: 'watch', sourceId: watch.id, sourceName: watch.name, projectId: watch.projectId } as const;
    for (const notice of notices) recordEvent(mio, { ...source, ...notice });
    alongside?.();
  });
  if (watch.finishedAt !== null) deleteSpec(machine, watch.id);
}
