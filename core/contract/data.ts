import { z } from 'zod';
import type { Sentence } from './message.ts';
import { noInput, operation, projectField, USER_DOORS } from './operation.ts';

export interface Backup {
  path: string;
  /** `daily`, `manual`, `before-restore` or `before-format-N`; `misdated` is a daily one made under a wrong clock. */
  reason: string;
  createdAt: string;
  bytes: number;
}

export interface Forgotten {
  notes: number;
  turns: number;
  /** The notes that a forgotten one had superseded. They are archived, so that they do not count again. */
  archived: string[];
  /** A sentence on each written-back block that could not be changed, and may still hold the text. */
  unreached: Sentence[];
}

export interface ImportedSetting {
  name: 'historyDays' | 'turnRetentionDays' | 'paused' | 'observing';
  exported: number | boolean | null;
  taken: boolean;
}

export interface ImportReport {
  imported: number;
  /** Records that were already there, forgotten, or unreadable. */
  skipped: number;
  problems: { file: string; line: number; message: Sentence }[];
  /** Of the skipped, the turns that this home's pauses, exclusions, history limit or retention keep out, if any. */
  keptOut?: number;
  /** The ids of the notes whose text was edited both here and there, if any. Each has `otherTexts`. */
  conflicts?: string[];
  /** The export's settings that decide what is read, where they differed from this home's. */
  settings?: ImportedSetting[];
}

export const EXPORT_FORMATS = ['jsonl', 'markdown'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

/** Relative to the caller's folder. At the command line, `-` is standard input or output. */
const path = () => z.string().min(1).max(4096);

export const dataOperations = {
  'data.forget': operation<Forgotten>()({
    summary: 'Erase notes, turns, sessions or projects for good, from the backups too.',
    effect: 'write',
    doors: USER_DOORS,
    input: () => z.strictObject({ ids: z.array(path()).min(1).max(10_000) }),
  }),
  'data.export': operation<{ exported: number; path: string }>()({
    summary:
      'Write everything, one project or only notes as JSON Lines, or the notes as Markdown when the name ends in .md.',
    effect: 'write',
    doors: USER_DOORS,
    input: () =>
      z.strictObject({
        path: path(),
        format: z.enum(EXPORT_FORMATS).optional(),
        project: projectField().describe('Only this project, without settings or pins. Default: every project.'),
        notesOnly: z.boolean().default(false).describe('Only notes and rules, without their sources or pins.'),
        overwrite: z.boolean().default(false),
      }),
  }),
  'data.import': operation<ImportReport>()({
    summary:
      'Merge in an export, the notes of a Markdown file, or the home folder of mio-agent-runtime. Without a path, MIO_HOME is read.',
    effect: 'write',
    doors: USER_DOORS,
    storeAsFound: 'always',
    input: () =>
      z.strictObject({
        path: path().optional(),
        scope: z.enum(['project', 'global']).optional().describe('For the notes of a Markdown file.'),
        project: projectField().describe('Where the notes of a Markdown file go.'),
      }),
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
