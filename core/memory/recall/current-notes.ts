import type { Store } from '../../base/store/store.ts';
import { IS_CURRENT, type NoteRow, SELECT_NOTES } from '../notes/rows.ts';
import type { Listener } from './delivery.ts';

/** The project's current notes that meet a condition, then those around it and the global ones; each newest first. */
export function currentNotes(store: Store, to: Listener, condition: string, limit: number): NoteRow[] {
  const sql = `${SELECT_NOTES} WHERE project_id IS ? AND ${condition} AND ${IS_CURRENT}
    AND id NOT IN (SELECT value FROM json_each(?)) ORDER BY created_at DESC, seq DESC LIMIT ?`;
  const withheld = JSON.stringify(to.withheld);
  return [to.projectId, ...to.around.map(({ id }) => id), null].flatMap((id) =>
    store.all<NoteRow>(sql, id, withheld, limit),
  );
}
