import { isByUser, outlineOf, type TurnOutline } from '../../agents/turns/outline.ts';
import type { Store } from '../../base/store/store.ts';

/** The turns of a session that belong to one branch. */
export interface Stretch {
  sessionId: string;
  branch: string | null;
  turns: TurnOutline[];
  /** The session did not go on to another branch. */
  isLast: boolean;
}

export const hasProduct = ({ files, commits, pullRequests }: TurnOutline): boolean =>
  files.length + commits.length + pullRequests.length > 0;

/**
 * Work often begins on main and gets its branch later, and a session often ends back on main. So a turn belongs to
 * the branch of the next commit or pull request, and those after the last one to that of the last change.
 */
export function stretchesOf(store: Store, sessionId: string): Stretch[] {
  const turns = outlineOf(store, sessionId);
  const placed = turns.filter(({ branch }) => branch !== null);
  let branch = (placed.findLast(hasProduct) ?? placed.findLast(isByUser) ?? placed.at(-1))?.branch ?? null;
  const branches = new Map<string | null, TurnOutline[]>();
  for (const turn of turns.toReversed()) {
    if (turn.commits.length + turn.pullRequests.length > 0) branch = turn.branch ?? branch;
    const later = branches.get(branch) ?? [];
    later.push(turn);
    branches.set(branch, later);
  }
  return [...branches].map(([name, own], at) => ({ sessionId, branch: name, turns: own.reverse(), isLast: at === 0 }));
}
