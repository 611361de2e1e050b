import type { Handlers } from '../operations/handlers.ts';
import { redact } from '../redaction/redact.ts';
import { getProject, listProjects } from './catalog.ts';
import { mergeProjects } from './merge.ts';
import { resolveProject } from './scope.ts';

export const projectHandlers = {
  'projects.list': (_, { mio }) => ({ projects: listProjects(mio.store) }),
  'projects.rename': ({ project, name }, call) => {
    const { store } = call.mio;
    const { id } = resolveProject(call, project);
    store.write('projects', () => store.run('UPDATE projects SET name = ? WHERE id = ?', redact(name), id));
    return getProject(store, id);
  },
  'projects.merge': ({ from, into }, call) => {
    const { id } = resolveProject(call, into);
    mergeProjects(call.mio, resolveProject(call, from).id, id);
    return getProject(call.mio.store, id);
  },
} satisfies Handlers;
