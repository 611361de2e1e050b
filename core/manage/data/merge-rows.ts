import { projectById } from '../../base/projects/identity.ts';
import type { Mio } from '../../base/store/mio.ts';
import { MioError } from '../../contract/errors.ts';
import { indexNote } from '../../memory/notes/indexing.ts';
import { digestTurn } from '../../memory/observer/turn-indexing.ts';
import { recountReuse } from '../insights/reuse-rows.ts';
import { insertRow, type Row } from './portable.ts';

/** Returns whether the row added or changed anything. Call it inside a write. */
export type Merge = (table: string, row: Row, mode?: 'replace') => boolean;

/** Takes in another store's rows, projects first. Of two versions of a record the newer stays, unless told to replace. */
export function createMerger(mio: Mio): Merge {
  const { store } = mio;
  const ownProjects = new Set(store.all<{ id: string }>('SELECT id FROM projects').map(({ id }) => id));
  const localIds = new Map<string, string>();

  function localProject(id: Row[string]): string {
    const local = localIds.get(String(id)) ?? projectById(store, String(id))?.id;
    if (!local) throw new MioError('invalid_input', `Its project ${id} is not in the file.`);
    return local;
  }

  function mergeProject(row: Row): boolean {
    const id = String(row.id);
    if (projectById(store, id)) return false;
    const clones = store
      .all<{ id: string }>('SELECT id FROM projects WHERE remote = ? AND merged_into IS NULL', row.remote ?? null)
      .filter((project) => ownProjects.has(project.id));
    const sameRepository = clones.length === 1 ? clones[0]?.id : undefined;
    const into = row.merged_into ? localProject(row.merged_into) : (sameRepository ?? null);
    localIds.set(id, into ?? id);
    return insertRow(store, 'projects', { ...row, merged_into: into });
  }

  return (table, given, mode) => {
    if (table === 'projects') return mergeProject(given);
    const id = String(given.id);
    const row = given.project_id ? { ...given, project_id: localProject(given.project_id) } : given;
    const index = { notes: indexNote, turns: digestTurn }[table];
    if (!insertRow(store, table, row, mode)) return false;
    index?.(mio, id);
    // A note's count arrives with the note, and knows only the other store's reuses.
    if (table === 'reuses') recountReuse(store, String(row.experience_id));
    else if (table === 'notes' && store.get('SELECT 1 FROM reuses WHERE experience_id = ?', id))
      recountReuse(store, id);
    return true;
  };
}
