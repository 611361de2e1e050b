// Looks at a repository's shared notes whenever they are about to be used, so that none is ever out of date.
// Hooks load this file, so nothing here may import zod or a parser.
import { existsSync } from 'node:fs';

import { createRequire } from 'node:module';
import { join } from 'node:path';
import { coveringProjects } from '../../base/kept-out/exclusions.ts';
import { listProjects } from '../../base/projects/catalog.ts';
import { ensureProject, type ProjectPlace, projectOf, projectsAround } from '../../base/projects/identity.ts';
import { locate, worktreesOf } from '../../base/projects/locate.ts';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import { programPath } from '../../base/system/machine.ts';
import { type Checkout, listFolder, stateOf } from './folder.ts';
import type * as Reader from './read.ts';

function hasChanged({ store }: Mio, checkout: Checkout): boolean {
  const listing = listFolder(checkout.root);
  const sql = 'SELECT state FROM shared_folders WHERE root = @root AND project_id = @projectId';
  return store.get<{ state: string }>(sql, checkout)?.state !== (listing && stateOf(store, checkout, listing));
}

function knownRoots({ store }: Mio, projectId: string): string[] {
  const sql = `SELECT root FROM project_roots WHERE project_id = @projectId AND until IS NULL
    UNION ALL SELECT root FROM shared_folders WHERE project_id = @projectId`;
  return store.all<{ root: string }>(sql, { projectId }).map(({ root }) => root);
}

/** The worktrees that the project has now, the main one first. */
export function checkoutsOf(mio: Mio, { id, root }: Pick<ProjectPlace, 'id' | 'root'>): string[] {
  const places = [...knownRoots(mio, id), root ?? []].flat().map((folder) => locate(folder, mio.machine.home));
  const roots = new Set(places.flatMap((place) => [place.mainRoot, place.root, ...worktreesOf(place)]));
  return [...roots].filter((folder) => existsSync(join(folder, '.git')) && projectOf(mio, folder).id === id);
}

function read(mio: Mio, place: Pick<ProjectPlace, 'id' | 'root'>): void {
  const { excludedProjects } = readSettings(mio.store);
  if (coveringProjects(mio, excludedProjects, { projectId: place.id, folder: place.root }).length > 0) return;
  const roots = checkoutsOf(mio, place);
  if (roots.length === 0 && !mio.store.get('SELECT 1 FROM shared_folders WHERE project_id = ?', place.id)) return;
  if (place.root) ensureProject(mio, place.root);
  const bundle = programPath(mio.machine, 'repository-notes');
  const { readRepository }: typeof Reader = createRequire(bundle)(bundle);
  readRepository(mio, place.id, roots);
}

/** Answers whether the notes are as the files are. Without a root, it looks at every known checkout. */
export function followRepository(mio: Mio, place: Pick<ProjectPlace, 'id' | 'root'>): boolean {
  try {
    const roots = place.root ? [place.root] : new Set(knownRoots(mio, place.id));
    if ([...roots].some((root) => hasChanged(mio, { root, projectId: place.id }))) read(mio, place);
    return true;
  } catch (error) {
    mio.log.error('The shared notes of a repository could not be read', error);
    return false;
  }
}

/** For what is seen from one place, or with null from everywhere. */
export function followRepositories(mio: Mio, place: ProjectPlace | null): void {
  const everywhere = () => listProjects(mio.store).map(({ id }) => ({ id, root: null }));
  for (const each of place ? [place, ...projectsAround(mio, place)] : everywhere()) followRepository(mio, each);
}
