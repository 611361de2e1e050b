import { z } from 'zod';
import { DOORS, operation } from './operation.ts';

export interface Note {
  id: string;
  content: string;
  kind: string;
  tags: string[];
  /** Globs, relative to the repository, of the files that this note is about. */
  paths: string[];
  /** The project's name; null for a global note. */
  project: string | null;
  projectId: string | null;
  branch: string | null;
  host: string | null;
  sessionId: string | null;
  pinned: boolean;
  archived: boolean;
  supersededBy: string | null;
  timestamp: string;
  updatedAt: string;
}

export const memoryOperations = {
  'memory.record': operation<Note>()({
    summary: 'Keep a note for every agent.',
    effect: 'write',
    doors: DOORS,
    input: () =>
      z.strictObject({
        content: z.string().trim().min(1).max(100_000),
        kind: z.string().trim().min(1).max(100).default('note'),
        tags: z.array(z.string().trim().min(1).max(200)).max(100).default([]),
        scope: z.enum(['project', 'global']).default('project'),
        project: z.string().min(1).max(4096).optional(),
      }),
  }),
};
