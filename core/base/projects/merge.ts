import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { readSettings, updateSettings } from '../settings/settings.ts';
import type { Mio } from '../store/mio.ts';
import { projectTables } from './catalog.ts';

export function mergeProjects({ store }: Mio, from: string, into: string): void {
  if (from === into) throw new MioError('invalid_input', say('Those are the same project.'));
  store.write(['projects', 'memory', 'turns', 'jobs', 'watches', 'insights'], () => {
    // Of a path that both have had, the later claim stays.
    store.run(
      `DELETE FROM project_roots AS earlier WHERE project_id IN (@from, @into) AND EXISTS (
         SELECT 1 FROM project_roots WHERE root = earlier.root AND project_id IN (@from, @into)
           AND project_id != earlier.project_id AND (until IS NULL OR (until, rowid) > (earlier.until, earlier.rowid)))`,
      { from, into },
    );
    for (const table of projectTables(store)) {
      // Where both projects have a row with the same key, the target's stays.
      store.run(`UPDATE OR IGNORE "${table}" SET project_id = ? WHERE project_id = ?`, into, from);
    }
    store.run('UPDATE projects SET merged_into = @into WHERE id = @from OR merged_into = @from', { from, into });
    const { excludedProjects, silentProjects, unsyncedProjects, writeBackProjects } = readSettings(store);
    const moved = (ids: string[]) => [...new Set(ids.map((id) => (id === from ? into : id)))];
    const { [from]: writesBack, ...others } = writeBackProjects;
    updateSettings(store, {
      excludedProjects: moved(excludedProjects),
      silentProjects: moved(silentProjects),
      unsyncedProjects: moved(unsyncedProjects),
      writeBackProjects: writesBack === undefined ? others : { [into]: writesBack, ...others },
    });
  });
}
