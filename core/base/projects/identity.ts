import { existsSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { Mio } from '../store/mio.ts';
import type { Store } from '../store/store.ts';
import { derivedId } from '../system/ids.ts';
import { folderAndParents, type Location, locate, originOf, realFolder } from './locate.ts';

/** A project as seen from one folder. `root` is that folder's worktree; null when the project was named instead. */
export interface ProjectPlace {
  id: string;
  name: string;
  root: string | null;
  branch: string | null;
}

interface KnownRoot {
  id: string;
  name: string;
  root: string;
  isRepository: number;
}

function knownRoot(store: Store, root: string): KnownRoot | undefined {
  return store.get(
    `SELECT id, name, root, is_repository AS isRepository
     FROM project_roots JOIN projects ON id = project_id WHERE root = ?`,
    root,
  );
}

/** Follows merges. */
export function projectById(store: Store, id: string): { id: string; name: string } | undefined {
  return store.get(
    'SELECT id, name FROM projects WHERE id = (SELECT coalesce(merged_into, id) FROM projects WHERE id = ?)',
    id,
  );
}

/** A project with this origin and no folder left on this machine: it was moved, cloned anew, or imported. */
function homelessProject(store: Store, location: Location): { id: string; name: string } | undefined {
  const remote = originOf(location);
  if (!remote) return undefined;
  const hasFolder = ({ id }: { id: string }) =>
    store
      .all<{ root: string }>('SELECT root FROM project_roots WHERE project_id = ?', id)
      .some(({ root }) => existsSync(root));
  return store
    .all<{ id: string; name: string }>('SELECT id, name FROM projects WHERE remote = ? AND merged_into IS NULL', remote)
    .find((project) => !hasFolder(project));
}

function knownPlace(store: Store, location: Location): ProjectPlace | undefined {
  const { root, mainRoot, gitFolder, branch } = location;
  const known = knownRoot(store, mainRoot) ?? homelessProject(store, location);
  if (known) return { id: known.id, name: known.name, root, branch };
  if (gitFolder || existsSync(root)) return undefined;
  // Transcripts outlive their worktrees.
  for (const parent of folderAndParents(root)) {
    const former = knownRoot(store, parent);
    if (former?.isRepository && !existsSync(parent)) return { id: former.id, name: former.name, root: parent, branch };
  }
  return undefined;
}

function newPlace({ root, mainRoot, branch }: Location): ProjectPlace {
  const name =
    mainRoot
      .split(/[\\/]/)
      .findLast(Boolean)
      ?.replace(/(?<=.)\.git$/, '') ?? mainRoot;
  return { id: derivedId('proj', mainRoot), name, root, branch };
}

/** The project of a folder. Stores nothing, so the id may have no row yet: use `ensureProject` before writing. */
export function projectOf({ store, machine }: Mio, folder: string): ProjectPlace {
  const location = locate(folder, machine.home);
  return knownPlace(store, location) ?? newPlace(location);
}

export function ensureProject({ store, machine }: Mio, folder: string): ProjectPlace {
  const location = locate(folder, machine.home);
  const known = knownPlace(store, location);
  if (known?.root && knownRoot(store, known.root)?.id === known.id) return known;
  return store.write('projects', () => {
    const place = knownPlace(store, location) ?? newPlace(location);
    store.run(
      `INSERT INTO projects (id, name, remote, created_at) VALUES (?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET remote = coalesce(excluded.remote, remote)`,
      place.id,
      place.name,
      originOf(location),
      machine.now(),
    );
    for (const root of new Set([location.mainRoot, location.root])) {
      store.run('INSERT OR REPLACE INTO project_roots VALUES (?, ?, ?)', root, place.id, location.gitFolder ? 1 : 0);
    }
    return place;
  });
}

/** A path as records keep it: with forward slashes and relative to the worktree, unless it lies outside. */
export function repositoryPath(root: string | null, cwd: string | null, path: string): string {
  if (!root || !isAbsolute(root)) return path;
  const within = (file: string) => {
    const parts = relative(root, file).split(sep);
    return parts[0] === '..' || isAbsolute(parts.join(sep)) ? undefined : parts.join('/');
  };
  const file = resolve(cwd ?? root, path);
  // Roots have their links resolved, and an agent's paths may not.
  return within(file) ?? within(realFolder(file)) ?? path;
}
