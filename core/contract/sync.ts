import { z } from 'zod';
import type { Note } from './memory.ts';
import type { Sentence } from './message.ts';
import { idField, noInput, operation, USER_DOORS } from './operation.ts';

export interface SyncLink {
  remote: string;
  encrypted: boolean;
  /** This machine's name. */
  machine: string;
  /** The others that have written to the remote. The time is by their own clock. */
  machines: { name: string; writtenAt: string }[];
  /** When a sync last went through. */
  syncedAt: string | null;
  /** Changed records, and forgettings, that the next sync has to look at. */
  pending: number;
  /** Why the last sync did not go through. */
  problem: Sentence | null;
  /** A sentence on each file of the remote that could not be read whole. */
  damaged: Sentence[];
}

export interface SyncStatus {
  /** Null while sync is off. */
  link: SyncLink | null;
  /** The notes that have `otherTexts`. */
  conflicts: Note[];
}

export interface SyncReport extends SyncStatus {
  sent: number;
  received: number;
  /** Notes and turns that were erased here, since another machine forgot them. */
  forgotten: number;
}

export const syncOperations = {
  'sync.init': operation<SyncStatus>()({
    summary: 'Sync through a git remote or a folder from now on. Nothing is sent yet.',
    effect: 'write',
    doors: USER_DOORS,
    input: () =>
      z.strictObject({
        remote: z.string().trim().min(1).max(4096),
        passphrase: z
          .string()
          .min(1)
          .max(1024)
          .nullable()
          .optional()
          .describe('Null for no encryption, which only a folder has by default.'),
        name: z.string().trim().min(1).max(100).optional().describe("This machine's. Default: its host name."),
      }),
  }),
  'sync.run': operation<SyncReport>()({
    summary: 'Receive and send once.',
    effect: 'write',
    doors: USER_DOORS,
    input: noInput,
  }),
  'sync.status': operation<SyncStatus>()({
    summary: 'Show how sync stands, without asking the remote.',
    effect: 'read',
    doors: USER_DOORS,
    input: noInput,
  }),
  'sync.off': operation<SyncStatus>()({
    summary: 'Stop syncing. The memory here and the remote stay as they are.',
    effect: 'write',
    doors: USER_DOORS,
    input: noInput,
  }),
  'sync.keep': operation<Note>()({
    summary: 'Choose among the texts of a note that was edited in two places, and drop the others.',
    effect: 'write',
    doors: USER_DOORS,
    input: () =>
      z.strictObject({
        id: idField(),
        text: z.int().min(1).default(1).describe('1 is the present text, 2 the first of otherTexts.'),
      }),
  }),
};
