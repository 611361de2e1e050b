import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { Mio } from '../store/mio.ts';
import type { Store } from '../store/store.ts';
import { derivedId } from '../system/ids.ts';
import { folderAndParents, type Location, locate, realFolder, superproject } from './locate.ts';
import { arrivalTime, type Mark, markOf } from './marks.ts';
import { isSameRemote, movedFrom, type Named, ownersOf, recognise } from './owners.ts';

/** A project as seen from one folder. `root` is that folder's worktree; null when the project was named instead. */
export interface ProjectPlace extends Named {
  root: string | null;
  branch: string | null;
}

/** Follows merges. */
export function projectById(store: Store, id: string): Named | undefined {
  return store.get(
    'SELECT id, name FROM projects WHERE id = (SELECT coalesce(merged_into, id) FROM projects WHERE id = ?)',
    id,
  );
}

/** Transcripts outlive their folders, and worktrees their repository. */
function lastOwner(store: Store, { root, mainRoot, gitFolder, branch }: Location): ProjectPlace | undefined {
  const [known] = [...ownersOf(store, root), ...ownersOf(store, mainRoot)];
  if (known) return { id: known.id, name: known.name, root, branch };
  for (const parent of gitFolder ? [] : folderAndParents(root)) {
    const [former] = ownersOf(store, parent);
    const isGone = former?.isRepository && !markOf({ root: parent, mainRoot: parent, gitFolder, branch });
    if (isGone) return { id: former.id, name: former.name, root: parent, branch };
  }
  return undefined;
}

export function knownPlace(mio: Mio, location: Location, seen: Mark | undefined): ProjectPlace | undefined {
  if (!seen) return lastOwner(mio.store, location);
  const known = recognise(mio, location, seen);
  return known && { id: known.id, name: known.name, root: location.root, branch: location.branch };
}

/** For a project that has no row yet. The first at a path gets the id that the path alone gives. */
export function newProject(store: Store, path: string): Named {
  const name =
    path
      .split(/[\\/]/)
      .findLast(Boolean)
      ?.replace(/(?<=.)\.git$/, '') ?? path;
  let id = derivedId('proj', path);
  while (projectById(store, id)) id = derivedId('proj', path, id);
  return { id, name };
}

export function placeAt(mio: Mio, location: Location, seen = markOf(location)): ProjectPlace {
  const { root, mainRoot, branch } = location;
  return knownPlace(mio, location, seen) ?? { ...newProject(mio.store, mainRoot), root, branch };
}

/** The project of a folder. Stores nothing, so the id may have no row yet: use `ensureProject` before writing. */
export function projectOf(mio: Mio, folder: string): ProjectPlace {
  return placeAt(mio, locate(folder, mio.machine.home));
}

/** The other projects that hold this one as a submodule, the nearest first. */
export function projectsAround(mio: Mio, place: ProjectPlace | null): ProjectPlace[] {
  const { home } = mio.machine;
  const around = new Map<string, ProjectPlace>();
  let outer = place?.root ? superproject(locate(place.root, home), home) : undefined;
  for (; outer; outer = superproject(outer, home)) {
    const found = placeAt(mio, outer);
    if (found.id !== place?.id) around.set(found.id, found);
  }
  return [...around.values()];
}

/** Call inside a write. The origin that it replaces is kept, since transcripts and other clones still name it. */
export function saveProject({ store, machine }: Mio, { id, name }: Named, origin: string | undefined): void {
  store.run('INSERT OR IGNORE INTO projects (id, name, created_at) VALUES (?, ?, ?)', id, name, machine.now());
  const row = store.get<{ remote: string | null; former: string | null }>(
    'SELECT remote, former_remotes AS former FROM projects WHERE id = ?',
    id,
  );
  if (!origin || !row || isSameRemote(row.remote, origin)) return;
  const former = row.remote && JSON.stringify([...new Set([...JSON.parse(row.former ?? '[]'), row.remote])]);
  store.run('UPDATE projects SET remote = ?, former_remotes = ? WHERE id = ?', origin, former, id);
}

function takeRoot({ store, machine }: Mio, id: string, root: string, location: Location, seen: Mark | undefined): void {
  const before = ownersOf(store, root)[0];
  if (before && before.id !== id) {
    const until = (seen && arrivalTime(root, seen, before.mark)) ?? machine.now();
    store.run('UPDATE project_roots SET until = ? WHERE root = ? AND project_id = ?', until, root, before.id);
  }
  store.run(
    `INSERT INTO project_roots VALUES (?, ?, ?, ?, NULL) ON CONFLICT (root, project_id)
     DO UPDATE SET is_repository = excluded.is_repository, mark = excluded.mark, until = NULL`,
    root,
    id,
    location.gitFolder ? 1 : 0,
    seen && root === location.mainRoot ? JSON.stringify(seen) : null,
  );
}

function isRecorded(store: Store, { id }: Named, { root, mainRoot }: Location, seen: Mark): boolean {
  const owner = (path: string) => ownersOf(store, path).find((row) => row.until === null && row.id === id);
  return JSON.stringify(owner(mainRoot)?.mark) === JSON.stringify(seen) && (root === mainRoot || Boolean(owner(root)));
}

/** Gives the folder's project a row, and notes what has changed on the disk: its path, its origin, its owner. */
export function ensureProject(mio: Mio, folder: string): ProjectPlace {
  const { store, machine } = mio;
  const location = locate(folder, machine.home);
  const seen = markOf(location);
  const known = knownPlace(mio, location, seen);
  if (known && (!seen || isRecorded(store, known, location, seen))) return known;
  return store.write('projects', () => {
    const place = placeAt(mio, location, seen);
    // The folders of a merged project have different origins, which must not take turns.
    const lastSeen = ownersOf(store, location.mainRoot).find(({ id }) => id === place.id)?.mark;
    saveProject(mio, place, lastSeen?.origin === seen?.origin ? undefined : seen?.origin);
    for (const { id, root } of seen ? movedFrom(mio, location, seen) : []) {
      // A folder that is mounted at two paths has left neither.
      if (id !== place.id || markOf(locate(root, machine.home))?.folder === seen?.folder) continue;
      const leave = 'UPDATE project_roots SET until = coalesce(until, ?) WHERE root = ? AND project_id = ?';
      store.run(leave, machine.now(), root, id);
    }
    for (const root of new Set([location.mainRoot, location.root])) takeRoot(mio, place.id, root, location, seen);
    return place;
  });
}

/** Notes a path that has no owner as one where the project has been, for the transcripts that name it. */
export function leaveRoot({ store, machine }: Mio, id: string, root: string): void {
  store.write('projects', () =>
    store.run('INSERT OR IGNORE INTO project_roots VALUES (?, ?, 1, NULL, ?)', root, id, machine.now()),
  );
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
