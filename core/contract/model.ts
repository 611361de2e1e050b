import { z } from 'zod';
import type { Sentence } from './message.ts';
import { DOORS, noInput, operation, USER_DOORS } from './operation.ts';

export interface ModelStatus {
  name: string;
  /** `unsupported` when this copy of Mio cannot run a model on this system. */
  state: 'installed' | 'missing' | 'damaged' | 'unsupported';
  /** A sentence for the user. */
  detail: Sentence;
  folder: string;
  /** What an install downloads. */
  bytes: number;
  /** How much of that is there. */
  downloaded: number;
  /** The model came with the app, and so cannot be removed. */
  bundled: boolean;
  /** The notes, turns and fixes that words can find. */
  records: number;
  /** Those of them that can be found by meaning too. */
  embedded: number;
}

export const modelOperations = {
  'model.status': operation<ModelStatus>()({
    summary: 'Say whether the model for search by meaning is there, and how much it has read.',
    effect: 'read',
    doors: USER_DOORS,
    input: noInput,
  }),
  'model.install': operation<ModelStatus>()({
    summary: 'Download the model for search by meaning, or copy it from a folder.',
    effect: 'write',
    doors: USER_DOORS,
    input: () => z.strictObject({ from: z.string().min(1).max(4096).optional() }),
  }),
  'model.remove': operation<ModelStatus>()({
    summary: 'Delete the model and all that it made. Search goes on by words.',
    effect: 'write',
    doors: USER_DOORS,
    input: noInput,
  }),
  'model.catchUp': operation<Record<string, never>>()({
    summary: 'Wait until all that is stored can be found by meaning.',
    effect: 'write',
    doors: USER_DOORS,
    inRuntime: true,
    input: noInput,
  }),
  'model.embed': operation<{ vector: number[] | null }>()({
    summary: "Give a text's vector, or null without a model that can read it.",
    effect: 'read',
    doors: DOORS,
    inRuntime: true,
    storeAsFound: 'always',
    input: () =>
      z.strictObject({
        text: z.string().max(4000),
        ifLoaded: z.boolean().optional().describe('Give null rather than wait for the model to load.'),
      }),
  }),
};
