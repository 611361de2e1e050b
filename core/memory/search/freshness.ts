import { existsSync, statSync } from 'node:fs';
import { isAbsolute, join, sep } from 'node:path';
import type { Store } from '../../base/store/store.ts';

/** Formatters and save hooks touch a file just after the agent does. */
const SETTLING_MS = 5000;
const MAX_FILES = 20;
const MENTIONED_PATH = /(?<![\w./\\:-])(?:[\w.-]+\/)*[\w.-]+\.[a-z]\w{0,5}\b/g;

export function projectRoots(store: Store, projectId: string | null): string[] {
  return store
    .all<{ root: string }>(
      'SELECT root FROM project_roots WHERE project_id = ? AND until IS NULL ORDER BY rowid',
      projectId,
    )
    .map(({ root }) => root);
}

/** The worktree that a record was made in; failing that, the first that still exists. */
function rootOf(roots: string[], cwd: string | null): string | undefined {
  const holding = roots.filter((root) => `${cwd}${sep}`.startsWith(root + sep));
  return [...holding.sort((left, right) => right.length - left.length), ...roots].find((root) => existsSync(root));
}

function modifiedAt(path: string): number | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  } catch {
    return undefined;
  }
}

/** Which of the files that an agent edited have been changed or deleted since. */
export function changedEdits(roots: string[], cwd: string | null, files: string[], since: number): string[] {
  const root = files.length > 0 && rootOf(roots, cwd);
  if (!root) return [];
  return files
    .filter((file) => !isAbsolute(file))
    .slice(0, MAX_FILES)
    .filter((file) => (modifiedAt(join(root, file)) ?? Number.POSITIVE_INFINITY) > since + SETTLING_MS);
}

/** Which of the files that a note names have changed since. A name that is no file may never have been one. */
export function changedMentions(
  roots: string[],
  note: { content: string; paths: string; updated_at: number },
): string[] {
  const names = new Set<string>([
    ...JSON.parse(note.paths),
    ...(note.content.slice(0, 4000).match(MENTIONED_PATH) ?? []),
  ]);
  const root = names.size > 0 && rootOf(roots, null);
  if (!root) return [];
  return [...names]
    .slice(0, MAX_FILES)
    .filter((name) => /\.\w+$/.test(name) && (modifiedAt(join(root, name)) ?? 0) > note.updated_at + SETTLING_MS);
}
