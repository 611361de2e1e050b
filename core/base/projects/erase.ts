import { readSettings } from '../settings/settings.ts';
import type { Store } from '../store/store.ts';
import { projectTables } from './catalog.ts';
import { projectById } from './identity.ts';

/** By these columns a row is older or newer than the forgetting of its project. */
const TIME_COLUMNS = ['created_at', 'started_at', 'requested_at', 'opened_at', 'sent_at', 'edited_at', 'seen_at'];

/**
 * Deletes from every table the project's rows up to `at`, and those that a clock stamped later than `now`. Then the
 * project goes too, if nothing is left of it. Call it inside a write.
 */
export function eraseProject(store: Store, id: string, { at, now }: { at: number; now: number }): void {
  if (projectById(store, id)?.id !== id) return;
  store.db.pragma('defer_foreign_keys = ON');
  const tables = projectTables(store).filter((table) => table !== 'project_roots');
  for (const table of tables) {
    const columns = store.columns(table);
    const time = TIME_COLUMNS.find((column) => columns.includes(column)) ?? '0';
    store.run(`DELETE FROM "${table}" WHERE project_id = ? AND (${time} <= ? OR ${time} > ?)`, id, at, now);
  }
  // An exclusion has to outlive the forgetting, and needs the project to refer to.
  const { excludedProjects, silentProjects, unsyncedProjects } = readSettings(store);
  const isUsed = tables.some((table) => store.get(`SELECT 1 FROM "${table}" WHERE project_id = ?`, id));
  const letIn = store.all<{ subject: string }>("SELECT subject FROM exclusions WHERE kind = 'project'");
  const named = [...excludedProjects, ...silentProjects, ...unsyncedProjects, ...letIn.map(({ subject }) => subject)];
  if (isUsed || named.some((other) => projectById(store, other)?.id === id)) return;
  store.run('DELETE FROM project_roots WHERE project_id = ?', id);
  store.run('DELETE FROM projects WHERE id = @id OR merged_into = @id', { id });
}
