import { z } from 'zod';
import { noInput, operation, USER_DOORS } from './operation.ts';

export interface Backup {
  path: string;
  /** `daily`, `manual`, `before-restore` or `before-format-N`. */
  reason: string;
  createdAt: string;
  bytes: number;
}

export interface Forgotten {
  notes: number;
  turns: number;
  /** The notes that a forgotten one had superseded. They are archived, so that they do not count again. */
  archived: string[];
}

export interface ImportReport {
  imported: number;
  /** Records that were already there, forgotten, or unreadable. */
  skipped: number;
  problems: { file: string; line: number; message: string }[];
}

/** Relative to the caller's folder. */
const path = () => z.string().min(1).max(4096);

export const dataOperations = {
  'data.forget': operation<Forgotten>()({
    summary: 'Erase notes, turns, sessions or projects for good, from the backups too.',
    effect: 'write',
    doors: USER_DOORS,
    input: () => z.strictObject({ ids: z.array(path()).min(1).max(10_000) }),
  }),
  'data.export': operation<{ exported: number; path: string }>()({
    summary: 'Write everything as JSON Lines, or the notes as Markdown when the name ends in .md.',
    effect: 'write',
    doors: USER_DOORS,
    input: () => z.strictObject({ path: path(), overwrite: z.boolean().default(false) }),
  }),
  'data.import': operation<ImportReport>()({
    summary: 'Merge in an export, or the home folder of mio-agent-runtime. Without a path, MIO_HOME is read.',
    effect: 'write',
    doors: USER_DOORS,
    storeAsFound: 'always',
    input: () => z.strictObject({ path: path().optional() }),
  }),
  'data.backups': operation<{ backups: Backup[] }>()({
    summary: 'List the backups in MIO_HOME, newest first.',
    effect: 'read',
    doors: USER_DOORS,
    storeAsFound: 'always',
    input: noInput,
  }),
  'data.backup': operation<Backup>()({
    summary: 'Copy the database.',
    effect: 'write',
    doors: USER_DOORS,
    input: () => z.strictObject({ path: path().optional() }),
  }),
  'data.restore': operation<{ restored: string; previous: string }>()({
    summary: 'Go back to a backup, the newest by default. The present database is kept.',
    effect: 'write',
    doors: USER_DOORS,
    storeAsFound: 'always',
    input: () => z.strictObject({ path: path().optional() }),
  }),
};
