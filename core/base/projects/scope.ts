import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import type { Caller } from '../../contract/caller.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import type { Scope } from '../../contract/operation.ts';
import type { Mio } from '../store/mio.ts';
import { listProjects } from './catalog.ts';
import { ensureProject, type ProjectPlace, projectById, projectOf, projectsAround } from './identity.ts';
import { realFolder } from './locate.ts';

interface Asking {
  mio: Mio;
  caller: Pick<Caller, 'cwd'>;
}

/** Reads a reference as an id, then as a name, then as a folder. */
function lookUp({ mio, caller }: Asking, reference: string, identify: typeof projectOf): ProjectPlace {
  const here = caller.cwd ? projectOf(mio, caller.cwd) : undefined;
  if (caller.cwd && (here?.id === reference || here?.name === reference)) return identify(mio, caller.cwd);
  const byId = projectById(mio.store, reference);
  const named = byId ? [{ ...byId, roots: [] }] : listProjects(mio.store).filter(({ name }) => name === reference);
  if (named.length > 1) {
    const choices = named.map(({ id, roots }) => roots[0] ?? id).join(', ');
    throw new MioError(
      'ambiguous',
      say('Several projects are named "{reference}". Use one of: {choices}.', { reference, choices }),
    );
  }
  if (named[0]) return { id: named[0].id, name: named[0].name, root: null, branch: null };
  if (isAbsolute(reference) || caller.cwd) {
    const folder = resolve(caller.cwd ?? '', reference);
    // A mistyped name must not pass for a deleted subfolder of the current project.
    const isFormerRoot = mio.store.get('SELECT 1 FROM project_roots WHERE root = ?', realFolder(folder));
    if (existsSync(folder) || isFormerRoot) return identify(mio, folder);
  }
  throw new MioError(
    'not_found',
    say('"{reference}" is neither a folder nor a project. "mio projects" lists them.', { reference }),
  );
}

/** The project to write to: the one named, else the caller's. It has a row afterwards. */
export function resolveProject(asking: Asking, reference?: string): ProjectPlace {
  if (reference) return lookUp(asking, reference, ensureProject);
  if (asking.caller.cwd) return ensureProject(asking.mio, asking.caller.cwd);
  throw new MioError('invalid_input', say('Choose a project.'));
}

/** The ids under which a search from that place looks for notes. */
export function noteScope(mio: Mio, place: ProjectPlace | null): { projectId: string | null; around: string[] } {
  return { projectId: place?.id ?? null, around: projectsAround(mio, place).map(({ id }) => id) };
}

/** The project to read from; null for every project. Stores nothing. */
export function scopedProject(asking: Asking, { project, all }: Scope): ProjectPlace | null {
  if (project) return lookUp(asking, project, projectOf);
  return all || !asking.caller.cwd ? null : projectOf(asking.mio, asking.caller.cwd);
}
