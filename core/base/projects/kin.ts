import { existsSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import type { Mio } from '../store/mio.ts';
import { knownPlace } from './identity.ts';
import { folderAndParents, locate, realFolder, remotesOf } from './locate.ts';
import { type Mark, markOf } from './marks.ts';
import { ownersMarked, ownersOf, ownersWhere, projectsWithRemote } from './owners.ts';

export interface Relation {
  projectId?: string | null | undefined;
  folder?: string | null | undefined;
  origin?: string | undefined;
}

/**
 * The projects whose work this may be: the project itself, its other clones and copies, and those of the folders around
 * it. To keep one of them out is to keep this out.
 */
export function kinOf(mio: Mio, { projectId, folder, origin }: Relation): Set<string> {
  const { store, machine } = mio;
  const kin = new Set<string>();
  const visited = new Set<string>();
  // Whoever once ran an agent in the home folder, and keeps that out, does not mean all their projects.
  const tooWide = new Set(folderAndParents(realFolder(machine.home)));

  function addAll(projects: { id: string }[]): void {
    for (const { id } of projects) kin.add(id);
  }

  function addRemote(remote: string, former = true): void {
    addAll(projectsWithRemote(store, remote, former));
    if (isAbsolute(remote)) addFolder(remote);
  }

  function addCopies(mark: Mark | undefined): void {
    if (mark) addAll(ownersMarked(store, mark));
  }

  function addClones(id: string): void {
    kin.add(id);
    const rows = store.all<{ remote: string | null; former: string | null }>(
      'SELECT remote, former_remotes AS former FROM projects WHERE ? IN (id, merged_into)',
      id,
    );
    for (const { remote, former } of rows) {
      if (remote) addRemote(remote);
      // Two projects that have both left an origin behind only began from the same template.
      for (const left of JSON.parse(former ?? '[]')) addRemote(left, false);
    }
  }

  function addFolder(start: string): void {
    const isGone = !existsSync(start);
    for (const path of folderAndParents(realFolder(start))) {
      if (visited.has(path) || tooWide.has(path)) return;
      visited.add(path);
      // What is gone may have left with an earlier owner of a folder around it.
      if (isGone && path !== start) addAll(ownersOf(store, path));
      const location = locate(path, machine.home);
      // A plain folder may have become part of a repository since it was kept out.
      if (location.root !== path) addAll(ownersWhere(store, 'root = @path AND until IS NULL', { path }));
      else {
        const seen = markOf(location);
        const known = knownPlace(mio, location, seen);
        if (known) addClones(known.id);
        addCopies(seen);
        for (const remote of remotesOf(location).values()) addRemote(remote);
        addFolder(location.mainRoot);
      }
    }
  }

  if (folder) addFolder(folder);
  if (origin) addRemote(origin);
  if (projectId) {
    addClones(projectId);
    for (const { root, isRepository, mark, until } of ownersWhere(store, 'id = @projectId', { projectId })) {
      addCopies(mark);
      // A worktree may lie anywhere, and does not take its repository's other folders with it.
      if (until === null && (mark || !isRepository)) addFolder(dirname(root));
    }
  }
  return kin;
}
