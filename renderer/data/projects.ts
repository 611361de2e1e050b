import type { Scope } from '../../core/contract/operation.ts';
import type { Project } from '../../core/contract/projects.ts';
import { rememberedAtom, useAtom } from './atom.ts';
import { useQuery } from './query.ts';

/** The id of the project that every page is narrowed to; empty for all. */
export const chosenProject = rememberedAtom('project');

export function useProjects(): Project[] {
  return useQuery('projects.list', {}, ['projects']).data?.projects ?? [];
}

export function useScope(): Scope {
  const id = useAtom(chosenProject);
  const projects = useQuery('projects.list', {}, ['projects']).data?.projects;
  const gone = projects?.every((project) => project.id !== id);
  return id && !gone ? { project: id } : { all: true };
}

/** Two projects may share a name; their folders then tell them apart. */
export function projectLabel(project: Project, projects: Project[]): string {
  const shared = projects.some(({ id, name }) => name === project.name && id !== project.id);
  return shared && project.roots[0] ? `${project.name} (${project.roots[0]})` : project.name;
}
