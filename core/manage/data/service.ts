import { setImmediate } from 'node:timers/promises';
import { reportFailure } from '../../base/operations/failure.ts';
import type { StartService } from '../../base/operations/service.ts';
import { readSettings } from '../../base/settings/settings.ts';
import { listBackups, removeAbandonedCopies } from '../../base/store/backups.ts';
import type { Mio } from '../../base/store/mio.ts';
import { DAY_MS } from '../../base/system/time.ts';
import { recordEvent } from '../../supervision/events/record-event.ts';
import { dropQuotations } from '../../supervision/wakes/erase.ts';
import { backUp } from './backup.ts';
import { deleteRecords } from './erase.ts';

const ROUND_MS = 3_600_000;

/** Start-up is busy enough with reading transcripts. */
const FIRST_ROUND_MS = 60_000;
const TURNS_PER_WRITE = 200;

export async function backUpIfDue(mio: Mio): Promise<void> {
  removeAbandonedCopies(mio.machine);
  const last = listBackups(mio.machine).find(({ reason }) => reason === 'daily');
  if (last && Math.abs(mio.machine.now() - Date.parse(last.createdAt)) < DAY_MS) return;
  if (mio.store.get('SELECT 1 FROM notes UNION ALL SELECT 1 FROM turns')) await backUp(mio, 'daily');
}

export async function deleteExpiredTurns(mio: Mio): Promise<void> {
  const { store, machine } = mio;
  const { turnRetentionDays } = readSettings(store);
  if (turnRetentionDays === null) return;
  const before = machine.now() - turnRetentionDays * DAY_MS;
  for (;;) {
    const expired = store.all<{ id: string }>(
      'SELECT id FROM turns WHERE started_at < ? LIMIT ?',
      before,
      TURNS_PER_WRITE,
    );
    if (expired.length === 0) return;
    const records = { notes: [], turns: expired.map(({ id }) => id) };
    store.write(['turns', 'memory', 'wakes', 'events'], () => {
      deleteRecords(mio, records);
      dropQuotations(store, records);
    });
    await setImmediate();
  }
}

/** The daily backup and the retention of turns. */
export const startUpkeep: StartService = ({ mio }) => {
  let lastProblem: string | undefined;

  async function round(): Promise<void> {
    try {
      await backUpIfDue(mio);
      await deleteExpiredTurns(mio);
      lastProblem = undefined;
    } catch (error) {
      const { message } = reportFailure(mio, error);
      mio.log.error('The daily backup failed', message);
      if (message === lastProblem) return;
      lastProblem = message;
      const source = { source: 'store', sourceId: 'backup', sourceName: 'Backup' } as const;
      recordEvent(mio, { type: 'warning', ...source, text: message, projectId: null });
    }
  }

  let running = Promise.resolve();
  let timer = setTimeout(function next() {
    running = round().catch((error) => mio.log.error('Upkeep failed', error));
    timer = setTimeout(next, ROUND_MS);
  }, FIRST_ROUND_MS);
  return {
    dispose() {
      clearTimeout(timer);
      return running;
    },
  };
};
