import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import type { Project } from '../../contract/projects.ts';
import type { Store } from '../store/store.ts';

export function listProjects(store: Store): Project[] {
  return store
    .all<{ id: string; name: string; roots: string }>(
      `SELECT id, name,
         (SELECT json_group_array(root ORDER BY rowid) FROM project_roots
          WHERE project_id = projects.id AND until IS NULL) AS roots
       FROM projects WHERE merged_into IS NULL ORDER BY name COLLATE NOCASE, id`,
    )
    .map((row) => ({ ...row, roots: JSON.parse(row.roots) }));
}

export function getProject(store: Store, id: string): Project {
  const project = listProjects(store).find((candidate) => candidate.id === id);
  if (!project) throw new MioError('not_found', say('There is no project {id}.', { id }));
  return project;
}

/** The ids of the projects that were merged into this one. */
export function mergedInto(store: Store, id: string): string[] {
  return store.all<{ id: string }>('SELECT id FROM projects WHERE merged_into = ?', id).map((row) => row.id);
}

/** Every table that belongs to projects says so with a column `project_id`. */
export function projectTables(store: Store): string[] {
  return store
    .all<{ name: string }>(
      `SELECT tables.name FROM pragma_table_list AS tables, pragma_table_info(tables.name) AS columns
       WHERE tables.schema = 'main' AND tables.type = 'table' AND columns.name = 'project_id'`,
    )
    .map(({ name }) => name);
}
