// An export of one project, or of notes alone. It is for other people, so it holds none of the user's own choices.
import { extraFields } from '../../base/store/extra-fields.ts';
import type { Store } from '../../base/store/store.ts';
import { IS_OWN } from '../../memory/notes/rows.ts';
import { type Row, rowsOf } from './portable.ts';

export interface Selection {
  /** Null for every project, and the global notes. */
  projectId: string | null;
  notesOnly: boolean;
}

export const isWhole = ({ projectId, notesOnly }: Selection): boolean => projectId === null && !notesOnly;

/** Left out, and not emptied, so that importing the file where it was made unpins nothing. */
const PERSONAL = ['pinned', 'inherited', 'versions', 'rivals', 'twins', 'reuse_count'];
const SOURCES = ['session_id', 'machine', 'extra'];

function noteForOthers(note: Row, { notesOnly }: Selection): Row {
  const leftOut = notesOnly ? [...PERSONAL, ...SOURCES] : PERSONAL;
  const row = Object.fromEntries(Object.entries(note).filter(([column]) => !leftOut.includes(column)));
  const { commands } = extraFields(typeof note.extra === 'string' ? note.extra : null);
  return notesOnly && commands ? { ...row, extra: JSON.stringify({ commands }) } : row;
}

export function* selectedRows(store: Store, selection: Selection): Generator<{ table: string; row: Row }> {
  const { projectId, notesOnly } = selection;
  const projects =
    projectId === null
      ? store.all<{ id: string }>(`SELECT DISTINCT project_id AS id FROM notes WHERE ${IS_OWN}`).map(({ id }) => id)
      : [projectId];
  const chosen = 'IN (SELECT value FROM json_each(?))';
  const global = projectId === null ? 'OR project_id IS NULL' : '';
  const conditions = {
    projects: `id ${chosen}`,
    project_roots: `project_id ${chosen}`,
    notes: `${IS_OWN} AND (project_id ${chosen} ${global})`,
    ...(!notesOnly && { turns: `project_id ${chosen} ORDER BY started_at`, sayings: `project_id ${chosen}` }),
  };
  for (const [table, condition] of Object.entries(conditions)) {
    for (const row of rowsOf(store, table, `WHERE ${condition}`, JSON.stringify(projects)))
      yield { table, row: table === 'notes' ? noteForOthers(row, selection) : row };
  }
}
