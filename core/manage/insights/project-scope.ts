import type { Call } from '../../base/operations/handlers.ts';
import { type ProjectPlace, projectById } from '../../base/projects/identity.ts';
import { namedProjectId, oldProjectId } from '../../base/projects/named.ts';
import { resolveProject, scopedProject } from '../../base/projects/scope.ts';
import { MioError } from '../../contract/errors.ts';
import type { Scope } from '../../contract/operation.ts';

/** The old tools took any word as a project, so a name that Mio does not know is no error to an agent. */
function orByOldName<Place>(call: Call, name: string | undefined, find: () => Place, idOf: (name: string) => string) {
  try {
    return find();
  } catch (error) {
    if (!(error instanceof MioError) || !name || /[\\/]/.test(name)) throw error;
    const known = projectById(call.mio.store, oldProjectId(call.mio.store, name));
    if (!known && (error.code !== 'not_found' || call.caller.door !== 'mcp')) throw error;
    return { ...(known ?? { id: idOf(name), name }), root: null, branch: null };
  }
}

/** Null for every project. */
export function projectToRead(call: Call, scope: Scope): ProjectPlace | null {
  const find = () => scopedProject(call, scope);
  return orByOldName(call, scope.project, find, (name) => oldProjectId(call.mio.store, name));
}

export function projectToWrite(call: Call, reference: string | undefined): ProjectPlace {
  const find = () => resolveProject(call, reference);
  return orByOldName(call, reference, find, (name) => namedProjectId(call.mio, name));
}
