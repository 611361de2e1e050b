// A copy of MIO_HOME, or of its database, has the rows of jobs whose processes belong to the original.
import type { Mio } from '../../base/store/mio.ts';
import { homeIdentity } from '../../base/system/home-identity.ts';
import { type JobRow, LIVE } from './rows.ts';

export function isOfOtherHome({ machine }: Mio, { home }: JobRow): boolean {
  return home !== null && home !== homeIdentity(machine);
}

/** Closes another home's live jobs, touching no process. It raises no event: over there they are still running. */
export function disownOtherHomesJobs({ store, machine }: Mio): void {
  const values = { home: homeIdentity(machine), now: machine.now() };
  const unsettled = `home IS NULL OR (home != @home AND ${LIVE})`;
  if (!store.get(`SELECT 1 FROM jobs WHERE ${unsettled}`, values)) return;
  store.write('jobs', () => {
    // The first schema named no home.
    store.run('UPDATE jobs SET home = @home WHERE home IS NULL', values);
    store.run(
      `UPDATE jobs SET status = iif(status = 'running', 'lost', status), ended_at = coalesce(ended_at, @now),
         leftovers = 0, stopping = NULL, restart_at = NULL WHERE ${unsettled}`,
      values,
    );
  });
}
