import { type Limits, readLimits } from '../../base/kept-out/gate.ts';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import { derivedId } from '../../base/system/ids.ts';
import { HOST_NAMES } from '../../contract/host-names.ts';
import { isRead } from '../../contract/settings.ts';
import type { Bookmark } from './cursors.ts';

/** What the settings allow to be captured, at one moment. `excludedHosts` includes those not yet chosen. */
export interface Rules extends Limits {
  paused: boolean;
  observing: boolean;
  /** Stands for the choices that can leave a turn out for now. */
  filterId: string;
}

export function readRules(mio: Mio): Rules {
  const settings = readSettings(mio.store);
  const limits = readLimits(mio);
  const { days, excludedHosts, excludedProjects, times } = limits;
  const letIn = times.map(({ subject, until }) => `${subject} ${until}`);
  return {
    ...limits,
    paused: settings.paused,
    observing: settings.observing,
    excludedHosts: HOST_NAMES.filter((host) => !isRead(settings, host)),
    filterId: derivedId('filter', `${days}`, ...excludedProjects, ...excludedHosts, ...letIn),
  };
}

/** Whether other settings left out turns that the present ones may allow. */
export function mustReadAgain(bookmark: Bookmark | undefined, { filterId }: Rules): boolean {
  return (bookmark?.skippedBy ?? filterId) !== filterId;
}

/** For when stored turns are deleted as lying outside the present choices: wider ones read them again. */
export function markAllFiltered(mio: Mio): void {
  const sql = 'UPDATE transcripts SET skipped_by = ? WHERE skipped_by IS NULL';
  mio.store.write([], () => mio.store.run(sql, readRules(mio).filterId));
}
