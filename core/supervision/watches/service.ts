import type { StartService } from '../../base/operations/service.ts';
import { HOUR_MS } from '../../base/system/time.ts';
import { nextReminderAt, remind } from '../events/episodes.ts';
import { controlHandlers } from './control.ts';
import { creationHandlers } from './create.ts';
import { prune, pruneFiles } from './prune.ts';
import { Supervisor } from './supervisor.ts';

/** Timers stand still while the machine sleeps, so a pending reminder reads the clock this often. */
const REMINDER_CHECK_MS = 10_000;

export const startWatches = (({ mio, changes }) => {
  const supervisor = new Supervisor(mio);
  let reminderTimer: NodeJS.Timeout | undefined;

  /** A full disk must not end the runtime. */
  function attempt(what: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      mio.log.error(`${what} failed`, error);
    }
  }

  function scheduleReminders(): void {
    clearTimeout(reminderTimer);
    const dueAt = nextReminderAt(mio);
    if (dueAt === null) return;
    const left = dueAt - mio.machine.now();
    reminderTimer = setTimeout(scheduleReminders, left > 0 ? Math.min(left, REMINDER_CHECK_MS) : REMINDER_CHECK_MS);
    if (left <= 0) attempt('Raising reminders', () => remind(mio));
  }

  const pruneNow = () => attempt('Pruning events and watches', () => prune(mio));
  const pruneTimer = setInterval(pruneNow, HOUR_MS);
  pruneNow();
  scheduleReminders();
  const unsubscribe = changes.subscribe((topics) => {
    supervisor.notice(topics);
    if (topics.includes('events')) scheduleReminders();
    // Forgetting a project deletes its watches.
    if (topics.includes('projects')) pruneFiles(mio);
  });

  return {
    handlers: { ...creationHandlers(supervisor), ...controlHandlers(supervisor) },
    dispose() {
      unsubscribe();
      clearInterval(pruneTimer);
      clearTimeout(reminderTimer);
      return supervisor.dispose();
    },
  };
}) satisfies StartService;
