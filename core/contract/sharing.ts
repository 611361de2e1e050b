import { z } from 'zod';
import type { Sentence } from './message.ts';
import { idField, operation, projectField, scopeFields, USER_DOORS } from './operation.ts';

export interface SharedFile {
  id: string;
  path: string;
  /** False when the file said the same already. */
  written: boolean;
  /** A secret was left out of the file. */
  redacted: boolean;
}

export interface SharingRepository {
  projectId: string;
  project: string;
  /** One of its checkouts: the caller's, if they are in one. */
  root: string;
  /** Whether its notes may reach an agent unasked. */
  trusted: boolean;
  notes: { id: string; file: string; kind: string; content: string }[];
  /** A sentence on each file that could not be read. */
  problems: Sentence[];
}

export const sharingOperations = {
  'share.write': operation<{ files: SharedFile[] }>()({
    summary: 'Write notes and rules into their repository, under .mio/notes/.',
    effect: 'write',
    doors: USER_DOORS,
    input: () =>
      z.strictObject({
        ids: z.array(idField()).min(1).max(1000),
        project: projectField().describe("The repository to write to. Default: each note's own, else the current one."),
        overwrite: z.boolean().default(false).describe('Replace a file that was changed since it was shared.'),
      }),
  }),
  'share.status': operation<{ repositories: SharingRepository[] }>()({
    summary: "List repositories' shared notes, whether they are trusted, and the files that could not be read.",
    effect: 'read',
    doors: USER_DOORS,
    input: () => z.strictObject(scopeFields()),
  }),
  'share.trust': operation<{ root: string; trusted: boolean }>()({
    summary: "Let a repository's notes reach agents unasked, which only a person can do; or end that.",
    effect: 'write',
    doors: USER_DOORS,
    input: () => z.strictObject({ project: projectField(), trusted: z.boolean().default(true) }),
  }),
};
