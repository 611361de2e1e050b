import type { Store } from '../../base/store/store.ts';

/** A branch that stands for one task, so that what was done on it bears on what is asked on it. */
export interface TaskBranch {
  branch: string;
  /** The share of the project's latest turns that are on other branches. Near 0 for a trunk of any name. */
  rarity: number;
}

const TRUNKS = ['main', 'master', 'trunk', 'develop', 'dev'];
const LATEST_TURNS = 300;

export function taskBranch(store: Store, projectId: string | null, branch?: string | null): TaskBranch | undefined {
  if (!branch || TRUNKS.includes(branch)) return undefined;
  const found = store.get<{ rarity: number | null }>(
    `SELECT avg(branch IS NOT @branch) AS rarity FROM (
       SELECT branch FROM turns WHERE project_id = @projectId ORDER BY started_at DESC LIMIT ${LATEST_TURNS})`,
    { projectId, branch },
  );
  return { branch, rarity: found?.rarity ?? 0 };
}
