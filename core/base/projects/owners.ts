import type { Mio } from '../store/mio.ts';
import type { Store } from '../store/store.ts';
import { type Location, locate } from './locate.ts';
import { isSameFolder, isSameRepository, type Mark, markOf, wasRenamed } from './marks.ts';

export interface Named {
  id: string;
  name: string;
}

/** A project that has, or had, a folder. */
export interface Owner extends Named {
  root: string;
  isRepository: number;
  /** Undefined if Mio has not seen the folder itself since it began to keep marks. */
  mark: Mark | undefined;
  until: number | null;
  remote: string | null;
  createdAt: number;
}

/** Those that have their folder come first, then the latest to lose it. */
export function ownersWhere(store: Store, condition: string, values: object): Owner[] {
  return store
    .all<Omit<Owner, 'mark'> & { mark: string | null }>(
      `SELECT id, name, root, is_repository AS isRepository, mark, until, remote, created_at AS createdAt
       FROM project_roots JOIN projects ON id = project_id WHERE ${condition}
       ORDER BY until DESC NULLS FIRST, created_at`,
      values,
    )
    .map((row) => ({ ...row, mark: row.mark ? JSON.parse(row.mark) : undefined }));
}

export function ownersOf(store: Store, root: string): Owner[] {
  return ownersWhere(store, 'root = @root', { root });
}

/** Forges take a repository's name in any case. */
export function isSameRemote(one: string | null | undefined, other: string | null | undefined): boolean {
  return Boolean(one) && one?.toLowerCase() === other?.toLowerCase();
}

/** Follows merges. `former` also counts the origins that a project has had. */
export function projectsWithRemote(store: Store, remote: string, former = false): Named[] {
  return store.all(
    `SELECT id, name FROM projects WHERE id IN (
       SELECT coalesce(merged_into, id) FROM projects WHERE remote = @remote COLLATE NOCASE
         OR (@former AND EXISTS (SELECT 1 FROM json_each(former_remotes) WHERE value = @remote COLLATE NOCASE)))
     ORDER BY remote = @remote COLLATE NOCASE DESC, created_at`,
    { remote, former: Number(former) },
  );
}

/** The owners of any folder that bore this mark, or held this repository. */
export function ownersMarked(store: Store, seen: Mark): Owner[] {
  const like = "mark ->> 'folder' = @folder OR mark ->> 'made' = @made OR mark ->> '$.first[1]' = @first";
  const values = { folder: seen.folder ?? null, made: seen.made ?? null, first: seen.first?.[1] ?? null };
  return ownersWhere(store, like, values).filter((owner) => isProven(owner, seen));
}

const remoteAt = ({ mark, remote }: Owner) => mark?.origin ?? remote;

function hasOtherOrigin(owner: Owner, { origin }: Mark): boolean {
  return Boolean(origin && remoteAt(owner)) && !isSameRemote(remoteAt(owner), origin);
}

/** The same folder counts whatever became of its `.git`, unless another repository was cloned into it. */
function isProven(owner: Owner, seen: Mark): boolean {
  return isSameRepository(owner.mark, seen) || (isSameFolder(owner.mark, seen) && !hasOtherOrigin(owner, seen));
}

/** For want of proof either way. */
function isPresumed(owner: Owner, seen: Mark): boolean {
  const { root, mark, until, createdAt } = owner;
  if (until !== null) return false;
  // With no mark, a repository that was there when the project began has only changed its origin.
  if (!mark) return !hasOtherOrigin(owner, seen) || (owner.isRepository === 1 && (seen.made ?? 0) < createdAt);
  if (mark.made) return false;
  // A plain folder that was deleted and made again, or came back from a backup, has nothing to show but its path.
  return !mark.folder || (!seen.made && !wasRenamed(root, mark));
}

/** Whether the project's folder is still where it was. */
function isInPlace({ machine }: Mio, owner: Owner): boolean {
  if (owner.until !== null) return false;
  const seen = markOf(locate(owner.root, machine.home));
  if (!seen) return false;
  return isProven(owner, seen) || isSameRemote(remoteAt(owner), seen.origin) || isPresumed(owner, seen);
}

/** The owners whose folder this one is, though they had it at another path. */
export function movedFrom(mio: Mio, { mainRoot }: Location, seen: Mark): Owner[] {
  const marked = ownersMarked(mio.store, seen).filter(({ root }) => root !== mainRoot);
  const renamed = marked.filter(({ mark }) => isSameFolder(mark, seen));
  if (renamed.length > 0) return renamed;
  // While the original is in place, this is a copy.
  const staying = marked.filter((owner) => isInPlace(mio, owner));
  return marked.filter(({ id }) => !staying.some((owner) => owner.id === id));
}

/** A project with this origin and no folder left on this machine: it was cloned anew, or imported. */
function homelessProject(mio: Mio, origin: string): Named | undefined {
  return projectsWithRemote(mio.store, origin).find(
    ({ id }) => !ownersWhere(mio.store, 'id = @id', { id }).some((owner) => isInPlace(mio, owner)),
  );
}

/** The project of a folder that exists, by the best evidence. */
export function recognise(mio: Mio, location: Location, seen: Mark): Named | undefined {
  const owners = ownersOf(mio.store, location.mainRoot);
  const [latest] = owners;
  if (latest?.until === null && latest.mark?.made === seen.made && isProven(latest, seen)) return latest;
  const clonedAgain = owners.find((owner) => isSameRemote(remoteAt(owner), seen.origin));
  return (
    owners.find(({ mark }) => isSameRepository(mark, seen)) ??
    (isSameFolder(latest?.mark, seen) ? undefined : movedFrom(mio, location, seen)[0]) ??
    clonedAgain ??
    owners.find((owner) => isProven(owner, seen) || isPresumed(owner, seen)) ??
    (seen.origin ? homelessProject(mio, seen.origin) : undefined)
  );
}
