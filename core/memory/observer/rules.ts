import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import { derivedId } from '../../base/system/ids.ts';
import { DAY_MS } from '../../base/system/time.ts';
import type { Bookmark } from './cursors.ts';

/** What the settings allow to be captured, at one moment. */
export interface Rules {
  paused: boolean;
  observing: boolean;
  excludedHosts: readonly string[];
  excludedProjects: readonly string[];
  /** Turns that began earlier are left out. */
  oldest: number;
  /** Stands for the settings that can leave a turn out for now. */
  filterId: string;
  pauses: { began: number; ended: number | null }[];
}

export function readRules({ store, machine }: Mio): Rules {
  const { paused, observing, excludedHosts, excludedProjects, historyDays, turnRetentionDays } = readSettings(store);
  const days = Math.min(historyDays ?? Number.POSITIVE_INFINITY, turnRetentionDays ?? Number.POSITIVE_INFINITY);
  const pauses = store.all<Rules['pauses'][number]>('SELECT began_at AS began, ended_at AS ended FROM pauses');
  return {
    paused,
    observing,
    excludedHosts,
    excludedProjects,
    oldest: machine.now() - days * DAY_MS,
    filterId: derivedId('filter', `${days}`, ...excludedProjects),
    pauses,
  };
}

/** Whether other settings left out turns that the present ones may allow. */
export function mustReadAgain(bookmark: Bookmark | undefined, { filterId }: Rules): boolean {
  return (bookmark?.skippedBy ?? filterId) !== filterId;
}

export function wasPaused({ pauses }: Rules, from: number, to: number): boolean {
  return pauses.some(({ began, ended }) => began <= to && from < (ended ?? Number.POSITIVE_INFINITY));
}
