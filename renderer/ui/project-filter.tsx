import type { ReactNode } from 'react';
import type { Project } from '../../core/contract/projects.ts';
import { chosenProject, projectLabel, useProjects, useScope } from '../data/projects.ts';
import { common } from '../language/common.ts';
import { type Options, Select } from './fields.tsx';

export function projectOptions(projects: Project[]): Options {
  return projects.map((project) => [project.id, projectLabel(project, projects)]);
}

export function ProjectFilter(): ReactNode {
  const projects = useProjects();
  const { project = '' } = useScope();
  if (projects.length === 0) return null;
  const options: Options = [['', common.allProjects], ...projectOptions(projects)];
  return <Select filter label={common.project} value={project} options={options} onChange={chosenProject.set} />;
}
