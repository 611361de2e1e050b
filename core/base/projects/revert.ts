// Gives the projects the names and the bounds that they have in an earlier database. Call each inside a write.
import type { Mio } from '../store/mio.ts';
import type { SqlValue, Store } from '../store/store.ts';
import { projectTables } from './catalog.ts';
import { projectById, projectOf } from './identity.ts';
import { mergeProjects } from './merge.ts';

type Row = Record<string, SqlValue>;

interface ProjectRow {
  id: string;
  name: string;
  remote: string | null;
  merged_into: string | null;
}

const SELECT_PROJECTS = 'SELECT id, name, remote, merged_into FROM projects';

const projectRow = (store: Store, id: string) => store.get<ProjectRow>(`${SELECT_PROJECTS} WHERE id = ?`, id);

function splitOff(store: Store, earlier: Store, id: string, from: string): void {
  store.run('UPDATE projects SET merged_into = NULL WHERE id = ?', id);
  for (const { root } of earlier.all<{ root: string }>('SELECT root FROM project_roots WHERE project_id = ?', id)) {
    store.run('UPDATE OR IGNORE project_roots SET project_id = ? WHERE root = ? AND project_id = ?', id, root, from);
  }
  for (const part of earlier.all<ProjectRow>(`${SELECT_PROJECTS} WHERE merged_into = ?`, id)) {
    store.run('UPDATE projects SET merged_into = ? WHERE id = ?', id, part.id);
  }
}

/** Undoes renames and merges. Answers, for each project that it split off, the one that it was part of. */
export function revertProjects({ store }: Mio, earlier: Store): Map<string, string> {
  const splits = new Map<string, string>();
  for (const { id, name, remote, merged_into } of earlier.all<ProjectRow>(SELECT_PROJECTS)) {
    store.run('UPDATE projects SET name = ? WHERE id = ?', name, id);
    const whole = merged_into ? null : projectRow(store, id)?.merged_into;
    if (!whole) continue;
    // Another machine's project stays with this machine's clone of the repository.
    if (remote && projectRow(store, whole)?.remote === remote && !projectRow(earlier, whole)) continue;
    splitOff(store, earlier, id, whole);
    splits.set(id, whole);
  }
  return splits;
}

/**
 * Hands the split projects their rows back, in all tables but `except`. A row that is newer than `earlier` goes by its
 * folder, or else by its session. Answers the ids of the turns that moved.
 */
export function regroupRows(mio: Mio, earlier: Store, splits: Map<string, string>, except: string[]): string[] {
  const { store } = mio;
  const byFolder = new Map<string, string>();
  const ofFolder = (cwd: string) => byFolder.get(cwd) ?? byFolder.set(cwd, projectOf(mio, cwd).id).get(cwd);
  const ofSession = (id: SqlValue) =>
    store.get<Row>('SELECT project_id FROM turns WHERE session_id = ? ORDER BY started_at DESC', id)?.project_id;
  const others = projectTables(store).filter((table) => !['turns', 'project_roots', ...except].includes(table));
  const movedTurns: string[] = [];
  for (const table of ['turns', ...others]) {
    const key = store.keyOf(table);
    const isSame = key.map((name) => `${name} = @${name}`).join(' AND ');
    const clues = store.columns(table).filter((name) => key.includes(name) || name === 'cwd' || name === 'session_id');
    for (const whole of new Set(splits.values())) {
      for (const row of store.all<Row>(`SELECT ${clues} FROM ${table} WHERE project_id = ?`, whole)) {
        const owner =
          earlier.get<Row>(`SELECT project_id FROM ${table} WHERE ${isSame}`, row)?.project_id ??
          (row.cwd ? ofFolder(String(row.cwd)) : ofSession(row.session_id ?? null));
        if (splits.get(String(owner)) !== whole) continue;
        store.run(`UPDATE OR IGNORE ${table} SET project_id = @owner WHERE ${isSame}`, { ...row, owner });
        if (table === 'turns') movedTurns.push(String(row.id));
      }
    }
  }
  return movedTurns;
}

/** Merges what was merged in `earlier` and has been split since. */
export function redoMerges(mio: Mio, earlier: Store): void {
  for (const { id, merged_into } of earlier.all<ProjectRow>(`${SELECT_PROJECTS} WHERE merged_into IS NOT NULL`)) {
    const into = projectById(mio.store, String(merged_into))?.id;
    if (into && into !== id && projectRow(mio.store, id)?.merged_into === null) mergeProjects(mio, id, into);
  }
}
