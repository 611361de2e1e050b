import { changeKeptOut } from '../../base/kept-out/choices.ts';
import { coveringProjects } from '../../base/kept-out/exclusions.ts';
import type { Handlers } from '../../base/operations/handlers.ts';
import { getProject, listProjects } from '../../base/projects/catalog.ts';
import { projectById } from '../../base/projects/identity.ts';
import { mergeProjects } from '../../base/projects/merge.ts';
import { renameProject } from '../../base/projects/named.ts';
import { resolveProject } from '../../base/projects/scope.ts';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Project } from '../../contract/projects.ts';

function withExclusion(mio: Mio): Project[] {
  const { excludedProjects } = readSettings(mio.store);
  return listProjects(mio.store).map((project) => {
    if (excludedProjects.includes(project.id)) return project;
    const [other] = coveringProjects(mio, excludedProjects, { projectId: project.id });
    return other ? { ...project, excludedWith: projectById(mio.store, other)?.name } : project;
  });
}

export const projectHandlers = {
  'projects.list': (_, { mio }) => ({ projects: withExclusion(mio) }),
  'projects.rename': ({ project, name }, call) => {
    const { store } = call.mio;
    const { id } = resolveProject(call, project);
    renameProject(store, id, name);
    return getProject(store, id);
  },
  'projects.merge': ({ from, into }, call) => {
    const { id } = resolveProject(call, into);
    const source = resolveProject(call, from).id;
    changeKeptOut(call.mio, () => mergeProjects(call.mio, source, id));
    return getProject(call.mio.store, id);
  },
} satisfies Handlers;
