import { listProjects } from '../../base/projects/catalog.ts';
import { ensureProject, projectOf } from '../../base/projects/identity.ts';
import { mergeProjects } from '../../base/projects/merge.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';

/** A project that is known only by the name that the old tool gave it. */
interface NamedProject {
  id: string;
  name: string;
}

export function unmatchedProjects(store: Store): NamedProject[] {
  return store.all(
    `SELECT project_id AS id, name FROM legacy_project_names AS names
     WHERE NOT EXISTS (SELECT 1 FROM project_roots WHERE project_id = names.project_id) ORDER BY name`,
  );
}

const folderName = (path: string) => path.split(/[\\/]/).findLast(Boolean);

/** The one real project that the name can stand for, if there is just one. */
function certainMatch(store: Store, { id, name }: NamedProject): string | undefined {
  const projects = listProjects(store);
  const [match, ...namesakes] = projects.filter(({ roots }) => roots.some((root) => folderName(root) === name));
  if (!match || namesakes.length > 0) return undefined;
  // For WorkBuddy the old tool kept only the last word of a folder's name: billing-api and auth-api were both "api".
  const hasLookalike = projects.some(
    (other) => other !== match && other.roots.some((root) => root.endsWith(`-${name}`)),
  );
  const isDoubtful = store.get(
    `SELECT 1 FROM notes WHERE @hasLookalike AND project_id = @id AND host = 'workbuddy'
     UNION ALL SELECT 1 FROM traces WHERE project_id = @id AND (
       (@hasLookalike AND 'workbuddy' IN (agent, host))
       OR EXISTS (SELECT 1 FROM turns WHERE session_id = traces.session_id AND turns.project_id != @match))`,
    { id, match: match.id, hasLookalike: Number(hasLookalike) },
  );
  return isDoubtful ? undefined : match.id;
}

/**
 * Merges each project known only by name into the real one, where that is certain. `cwd` counts as seen, so that
 * the first search in a repository finds its old notes. Costs one small query when nothing is left to match.
 */
export function matchOldProjects(mio: Mio, cwd: string | null): void {
  const { store } = mio;
  const unmatched = unmatchedProjects(store);
  if (unmatched.length === 0) return;
  const here = cwd && projectOf(mio, cwd).name;
  if (cwd && unmatched.some(({ name }) => name === here)) ensureProject(mio, cwd);
  const seen = new Set(
    store.all<{ root: string }>('SELECT root FROM project_roots').map(({ root }) => folderName(root)),
  );
  for (const project of unmatched.filter(({ name }) => seen.has(name))) {
    const match = certainMatch(store, project);
    if (match) mergeProjects(mio, project.id, match);
  }
}
