import { projectById } from '../../base/projects/identity.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { derivedId } from '../../base/system/ids.ts';
import { MioError } from '../../contract/errors.ts';
import { indexNote } from '../../memory/notes/indexing.ts';
import { digestTurn } from '../../memory/observer/turn-indexing.ts';
import { recountReuse } from '../insights/reuse-rows.ts';
import { insertRow, type Row } from './portable.ts';

export interface Merger {
  /** Returns whether the row added or changed anything. Call it inside a write. */
  merge(table: string, row: Row, mode?: 'replace'): boolean;
  /** What the other store's project is here. */
  localProject(id: Row[string]): string | undefined;
}

const originsOf = ({ remote, former_remotes }: Row): string[] =>
  [remote ?? [], JSON.parse(String(former_remotes ?? '[]'))].flat().map((origin) => origin.toLowerCase());

/** An id comes from a path, at which two machines can have different repositories. */
function isOtherRepository(store: Store, row: Row): boolean {
  const family = store.all<Row>('SELECT * FROM projects WHERE ? IN (id, merged_into)', String(row.id));
  const [ours, theirs] = [family.flatMap(originsOf), originsOf(row)];
  return ours.length > 0 && theirs.length > 0 && !theirs.some((origin) => ours.includes(origin));
}

/** Takes in another store's rows, projects first. Of two versions of a record the newer stays, unless told to replace. */
export function createMerger(mio: Mio, source: 'backup' | 'export' = 'backup'): Merger {
  const { store } = mio;
  const ownProjects = new Set(store.all<{ id: string }>('SELECT id FROM projects').map(({ id }) => id));
  const localIds = new Map<string, string>();

  const localProject = (id: Row[string]) => localIds.get(String(id)) ?? projectById(store, String(id))?.id;

  function requireProject(id: Row[string]): string {
    const local = localProject(id);
    if (!local) throw new MioError('invalid_input', `Its project ${id} is not in the file.`);
    return local;
  }

  function mergeProject(row: Row): boolean {
    const given = String(row.id);
    const id =
      source === 'export' && isOtherRepository(store, row) ? derivedId('proj', given, String(row.remote)) : given;
    const known = projectById(store, id);
    if (known && id !== given) localIds.set(given, known.id);
    if (known) return false;
    const clones = store
      .all<{ id: string }>('SELECT id FROM projects WHERE remote = ? AND merged_into IS NULL', row.remote ?? null)
      .filter((project) => ownProjects.has(project.id));
    const sameRepository = clones.length === 1 ? clones[0]?.id : undefined;
    const into = row.merged_into ? requireProject(row.merged_into) : (sameRepository ?? null);
    localIds.set(given, into ?? id);
    return insertRow(store, 'projects', { ...row, id, merged_into: into });
  }

  const merge: Merger['merge'] = (table, given, mode) => {
    if (table === 'projects') return mergeProject(given);
    const id = String(given.id);
    const row = given.project_id ? { ...given, project_id: requireProject(given.project_id) } : given;
    const index = { notes: indexNote, turns: digestTurn }[table];
    if (!insertRow(store, table, row, mode)) return false;
    index?.(mio, id);
    // A note's count arrives with the note, and knows only the other store's reuses.
    if (table === 'reuses') recountReuse(store, String(row.experience_id));
    else if (table === 'notes' && store.get('SELECT 1 FROM reuses WHERE experience_id = ?', id))
      recountReuse(store, id);
    return true;
  };
  return { merge, localProject };
}
