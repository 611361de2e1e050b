import { z } from 'zod';
import { DOORS, noInput, operation, USER_DOORS } from './operation.ts';

export interface Project {
  id: string;
  name: string;
  /** The repository's worktrees, or the plain folder. Empty for an imported project known only by name. */
  roots: string[];
  /** In a listing: the name of an excluded project that this one is a clone of, or lies inside. */
  excludedWith?: string;
}

const reference = () => z.string().min(1).max(4096);

export const projectOperations = {
  'projects.list': operation<{ projects: Project[] }>()({
    summary: 'List the projects that Mio knows.',
    effect: 'read',
    doors: DOORS,
    input: noInput,
  }),
  'projects.rename': operation<Project>()({
    summary: 'Rename a project.',
    effect: 'write',
    doors: USER_DOORS,
    input: () => z.strictObject({ project: reference(), name: z.string().trim().min(1).max(200) }),
  }),
  'projects.merge': operation<Project>()({
    summary: "Move all of one project's records and folders into another.",
    effect: 'write',
    doors: USER_DOORS,
    input: () => z.strictObject({ from: reference(), into: reference() }),
  }),
};
