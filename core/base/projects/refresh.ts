import type { Mio } from '../store/mio.ts';
import { ensureProject, leaveRoot } from './identity.ts';
import { locate, worktreesOf } from './locate.ts';
import { markOf } from './marks.ts';
import { ownersOf, ownersWhere, recognise } from './owners.ts';

/**
 * Notes what the disk says of these projects, or of all, while it still does: their marks, origins and worktrees. They
 * are then known after a rename, in a clone, and in the transcripts of a worktree that is gone.
 */
export function refreshProjects(mio: Mio, ids?: readonly string[]): void {
  const { store, machine } = mio;
  const chosen = 'until IS NULL AND (@ids IS NULL OR id IN (SELECT value FROM json_each(@ids)))';
  for (const { id, root } of ownersWhere(store, chosen, { ids: ids ? JSON.stringify(ids) : null })) {
    const location = locate(root, machine.home);
    const seen = location.mainRoot === root ? markOf(location) : undefined;
    if (!seen || recognise(mio, location, seen)?.id !== id) continue;
    ensureProject(mio, root);
    for (const worktree of worktreesOf(location))
      if (ownersOf(store, worktree).length === 0) leaveRoot(mio, id, worktree);
  }
}
