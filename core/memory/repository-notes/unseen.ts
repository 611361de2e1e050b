// The store holds the notes of all of a project's checkouts, and each checkout sees its own. Hooks load this file.
import { type ProjectPlace, projectsAround } from '../../base/projects/identity.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { IS_REPOSITORYS } from '../notes/rows.ts';
import { followRepositories, followRepository } from './follow.ts';
import { isTrusted } from './trust.ts';

const IN_CHECKOUT = 'FROM shared_files WHERE root = @root AND project_id = @id';

/** Other checkouts' notes, and the user's own where the team has changed their file. A null root has no files. */
function hiddenAt(store: Store, id: string, root: string | null): string[] {
  return store
    .all<{ id: string }>(
      `SELECT id FROM notes WHERE ${IS_REPOSITORYS} AND +project_id = @id AND id NOT IN (SELECT note_id ${IN_CHECKOUT})
       UNION ALL SELECT replaces ${IN_CHECKOUT} AND replaces IS NOT NULL AND EXISTS (SELECT 1 FROM notes WHERE id = note_id)`,
      { id, root },
    )
    .map((row) => row.id);
}

/** Brings the repository's notes up to date, and gives the ids that a search from this place leaves out. */
export function unseenNotes(mio: Mio, place: ProjectPlace | null): string[] {
  followRepositories(mio, place);
  if (!place?.root) return [];
  return [place, ...projectsAround(mio, place)].flatMap(({ id, root }) => hiddenAt(mio.store, id, root));
}

/**
 * Brings the repositories' notes up to date, and says which notes an agent there is not told unasked. A repository's
 * note is withheld unless a trusted checkout among these holds it now.
 */
export function withheldNotes(mio: Mio, places: ProjectPlace[]): string[] {
  const { store } = mio;
  const open = places.filter((place) => {
    const hasNotes = followRepository(mio, place) && store.get(`SELECT 1 ${IN_CHECKOUT}`, place);
    return hasNotes && place.root && isTrusted(mio, place.root);
  });
  return places.flatMap((place) => hiddenAt(store, place.id, open.includes(place) ? place.root : null));
}
