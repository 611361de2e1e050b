// A recap by branch. Hooks load this file, so nothing here may import zod.

import type { LooseEnd, Work } from './recap.ts';

/** Each branch of each project with its work, in the order of `sessions`. */
export function byBranch(sessions: Work[]): [Work, ...Work[]][] {
  const branches = new Map<string, [Work, ...Work[]]>();
  for (const work of sessions) {
    const key = `${work.projectId} ${work.branch}`;
    const known = branches.get(key);
    if (known) known.push(work);
    else branches.set(key, [work]);
  }
  return [...branches.values()];
}

/** The latest that ran a check or changed a file, and so says how the branch's checks stand. */
export function lastChecked(works: [Work, ...Work[]]): Work {
  return works.find(({ lastCheck, files }) => lastCheck || files > 0) ?? works[0];
}

/** What an earlier session left, a later one on the same branch has usually seen to. */
export function looseEndsOfBranch(works: [Work, ...Work[]]): LooseEnd[] {
  const failing = lastChecked(works).looseEnds.filter(({ kind }) => kind === 'failing');
  return [...new Set([...failing, ...works[0].looseEnds])];
}
