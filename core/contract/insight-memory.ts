import { z } from 'zod';
import { limitField } from './insight-fields.ts';
import { DOORS, idField, operation, scopeFields } from './operation.ts';

export interface NoteExcerpt {
  id: string;
  timestamp: string;
  kind: string;
  content: string;
  /** Null for a global note. */
  project: string | null;
  pinned?: true;
}

export interface DuplicateGroup {
  size: number;
  /** Every note of the group, the best one to keep first: global, then pinned, then most reused, then newest. */
  ids: string[];
  /** The first 20 of them. */
  records: NoteExcerpt[];
}

export interface MemoryAnalysis {
  project: string | null;
  total: number;
  archived: number;
  layers: { project: number; global: number };
  byKind: Record<string, number>;
  /** Counts of all that was found, whatever the limit. */
  issues: { lowQuality: number; duplicateGroups: number; duplicatesSkipped: false };
  duplicates: DuplicateGroup[];
  lowQuality: (NoteExcerpt & { issues: 'content too short'[] })[];
  suggestions: string[];
}

export const memoryHealthOperations = {
  'memory.analyze': operation<MemoryAnalysis>()({
    summary: 'Find duplicate and low-quality notes.',
    effect: 'read',
    doors: DOORS,
    input: () =>
      z.strictObject({
        limit: limitField(5, 500),
        whole: z.boolean().optional().describe('Give the whole text of each note.'),
        ...scopeFields(),
      }),
  }),
  'memory.merge': operation<{ kept: string; archived: string[] }>()({
    summary:
      'Merge duplicate notes: the first stays and gains their pin, kind, tags, paths and cues; the rest are archived.',
    effect: 'write',
    doors: DOORS,
    input: () => z.strictObject({ ids: z.array(idField()).min(2).max(100_000) }),
  }),
};
