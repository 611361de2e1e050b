import { locate } from '../../base/projects/locate.ts';
import { markOf } from '../../base/projects/marks.ts';
import type { Mio } from '../../base/store/mio.ts';

/** Clones share an origin. The folder's mark is shared by worktrees, and not by a later repository at that path. */
function identityOf({ machine }: Mio, root: string): { folder: string; origin: string | null } {
  const location = locate(root, machine.home);
  const mark = markOf(location);
  return { folder: `${mark?.folder ?? location.mainRoot}:${mark?.made}`, origin: mark?.origin?.toLowerCase() ?? null };
}

// A folder that was given another origin holds other people's notes.
const IS_SAME = '(origin = @origin OR (folder = @folder AND (origin IS NULL OR @origin IS NULL)))';

export function isTrusted(mio: Mio, root: string): boolean {
  return mio.store.get(`SELECT 1 FROM trusted_repositories WHERE ${IS_SAME}`, identityOf(mio, root)) !== undefined;
}

/** The caller must know that it is the user who grants trust. */
export function setTrust(mio: Mio, root: string, trusted: boolean): void {
  const { store } = mio;
  const identity = identityOf(mio, root);
  store.write('memory', () => {
    store.run(`DELETE FROM trusted_repositories WHERE folder = @folder OR ${IS_SAME}`, identity);
    if (trusted) store.insertNew('trusted_repositories', identity);
  });
}
