import { reportFailure } from '../../base/operations/failure.ts';
import type { StartService } from '../../base/operations/service.ts';
import { isMisdated, listBackups, markMisdated, removeAbandonedCopies } from '../../base/store/backups.ts';
import type { Mio } from '../../base/store/mio.ts';
import { DAY_MS } from '../../base/system/time.ts';
import { say } from '../../contract/message.ts';
import { recordEvent } from '../../supervision/events/record-event.ts';
import { backUp, pruneBackups } from './backup.ts';
import { deleteExpiredTurns } from './delete-turns.ts';
import { resumeForgetting } from './forgetting.ts';
import { redactAnew } from './redact-anew.ts';

const ROUND_MS = 3_600_000;

/** Start-up is busy enough with reading transcripts. */
const FIRST_ROUND_MS = 60_000;

export async function backUpIfDue(mio: Mio): Promise<void> {
  removeAbandonedCopies(mio.machine);
  const daily = listBackups(mio.machine).filter(({ reason }) => reason === 'daily');
  // The clock has been set back, so no stamp tells how long ago the last one was.
  const misdated = daily.filter((backup) => isMisdated(mio.machine, backup));
  const age = mio.machine.now() - Date.parse(daily[0]?.createdAt ?? '');
  if (age < DAY_MS && misdated.length === 0) return;
  if (!mio.store.get('SELECT 1 FROM notes UNION ALL SELECT 1 FROM turns')) return;
  await backUp(mio, 'daily');
  for (const backup of misdated) markMisdated(backup);
  pruneBackups(mio, 'daily', 'misdated');
}

/** The daily backup, the retention of turns, an upgrade's redaction, and the end of a forgetting that was killed. */
export const startUpkeep: StartService = ({ mio }) => {
  let lastProblem: string | undefined;
  let expiredAt = 0;
  let isDisposed = false;

  async function finishWhatIsLeft(): Promise<void> {
    await resumeForgetting(mio);
    await redactAnew(mio, () => isDisposed);
  }

  async function round(): Promise<void> {
    try {
      await finishWhatIsLeft();
      // Once a day, since it rewrites the index of the store and of each backup.
      if (Math.abs(mio.machine.now() - expiredAt) >= DAY_MS) {
        expiredAt = mio.machine.now();
        await deleteExpiredTurns(mio);
      }
      await backUpIfDue(mio);
      lastProblem = undefined;
    } catch (error) {
      const { message, said } = reportFailure(mio, error);
      mio.log.error('The daily backup failed', message);
      if (message === lastProblem) return;
      lastProblem = message;
      const source = { source: 'store', sourceId: 'backup', sourceName: say('Backup') } as const;
      recordEvent(mio, { type: 'warning', ...source, text: said, projectId: null });
    }
  }

  let running = finishWhatIsLeft();
  let timer = setTimeout(function next() {
    running = running.then(round).catch((error) => mio.log.error('Upkeep failed', error));
    timer = setTimeout(next, ROUND_MS);
  }, FIRST_ROUND_MS);
  return {
    dispose() {
      isDisposed = true;
      clearTimeout(timer);
      return running;
    },
  };
};
