import { z } from 'zod';
import type { ImportReport } from './data.ts';
import { nameField } from './insight-fields.ts';
import { oldToolOperations } from './legacy-tools.ts';
import type { Sentence } from './message.ts';
import { noInput, operation, projectField, USER_DOORS } from './operation.ts';

/** `line` is 0 when the whole file is meant. */
export type OldProblem = ImportReport['problems'][number];

/** How many of the old home's records Mio has, and in what state. */
export interface MoveCounts {
  legacy: number;
  unchanged: number;
  /** Changed or removed in Mio since the import, which loses nothing. */
  edited: number;
  removed: number;
  toCreate: number;
  conflicts: number;
}

export interface MoveStatus {
  home: string;
  hasOldHome: boolean;
  /** Every old record is accounted for. */
  healthy: boolean;
  summary: MoveCounts;
  /** One for each kind of record that the old home has. */
  modules: (MoveCounts & { name: string; healthy: boolean })[];
  problems: OldProblem[];
  /** Old project names that no real project has been matched to. */
  unmatchedProjects: { id: string; name: string }[];
}

export interface Difference {
  path: string;
  legacy: unknown;
  modular: unknown;
}

type Side = 'legacy' | 'modular';

interface Sample {
  id: string;
  timestamp: string;
  project: string;
  label: string | null;
  schemaVersion: 1;
  /** `store` when it compares the old home with the database. */
  source: 'supplied' | 'store';
}

export interface ShadowSample extends Sample {
  mode: 'shadow';
  matched: boolean;
  diffs: Difference[];
  legacy: unknown;
  modular: unknown;
}

export interface DualWriteSample extends Sample {
  mode: 'dual-write';
  authoritative: Side;
  result: unknown;
  shadow: { target: Side; result: unknown; error: null; matched: boolean; diffs: Difference[] };
}

export interface Readiness {
  schemaVersion: 1;
  project: string | null;
  source: Sample['source'];
  status: 'pass' | 'hold' | 'fail';
  shadowRuns: number;
  dualWriteRuns: number;
  shadowMismatches: number;
  dualWriteFailures: number;
  mismatchRate: number;
  reasons: string[];
}

export interface MigrationPlan {
  schemaVersion: 1;
  ready: boolean;
  unchanged: unknown[];
  toCreate: unknown[];
  extra: unknown[];
  conflicts: { id: string; legacy: unknown; modular: unknown; diffs: Difference[] }[];
  summary: Omit<MoveCounts, 'edited' | 'removed'> & Partial<MoveCounts> & { modular: number; extra: number };
  problems?: OldProblem[];
}

export interface AuthorityPlan {
  schemaVersion: 1;
  approved: boolean;
  from: string;
  to: string;
  blockers: string[];
  actions: Record<string, unknown>[];
}

export interface CutoverPreview extends Omit<AuthorityPlan, 'approved'> {
  dryRun: true;
  applied: false;
  status: 'ready' | 'blocked';
  project: string | null;
}

/** Something of mio-agent-runtime's that needs attention. */
export interface Leftover {
  kind: 'old-observer' | 'old-block' | 'old-store' | 'import-problems';
  path: string;
  pid?: number;
  message: Sentence;
  fixable: boolean;
}

const anyJson = () => z.unknown().optional();
const object = () => z.record(z.string(), z.unknown());
const records = () => z.array(object()).max(1_000_000).optional();
const sides = () => ({ from: nameField().default('legacy'), to: nameField().default('modular') });

export const legacyOperations = {
  ...oldToolOperations,
  'legacy.import': operation<ImportReport>()({
    summary: 'Merge in a home folder of mio-agent-runtime, by default MIO_HOME.',
    effect: 'write',
    doors: USER_DOORS,
    storeAsFound: 'always',
    input: () => z.strictObject({ folder: z.string().min(1).max(4096).optional() }),
  }),
  'legacy.leftovers': operation<{ leftovers: Leftover[] }>()({
    summary: 'List what mio-agent-runtime left behind.',
    effect: 'read',
    doors: USER_DOORS,
    input: noInput,
  }),
  'legacy.cleanUp': operation<{ fixed: Sentence[]; failures: Sentence[] }>()({
    summary: 'Stop, remove or import what mio-agent-runtime left behind.',
    effect: 'write',
    doors: USER_DOORS,
    input: noInput,
  }),
  'evolution.status': operation<MoveStatus>()({
    summary: "Compare mio-agent-runtime's files with the database.",
    effect: 'read',
    doors: USER_DOORS,
    input: noInput,
  }),
  'evolution.shadow': operation<ShadowSample>()({
    summary: 'Compare two JSON values, or else the old files with the database, and log the result.',
    effect: 'write',
    doors: USER_DOORS,
    input: () =>
      z.strictObject({ legacy: anyJson(), modular: anyJson(), label: nameField().optional(), project: projectField() }),
  }),
  'evolution.dualWrite': operation<DualWriteSample>()({
    summary: 'Compare the results of two writes, or else the old files with the database, and log the result.',
    effect: 'write',
    doors: USER_DOORS,
    input: () =>
      z.strictObject({
        legacyResult: anyJson(),
        modularResult: anyJson(),
        authoritative: z.enum(['legacy', 'modular']).default('legacy'),
        label: nameField().optional(),
        project: projectField(),
      }),
  }),
  'evolution.readiness': operation<Readiness>()({
    summary: 'Judge the logged samples, or without any whether the old files are all in the database.',
    effect: 'read',
    doors: USER_DOORS,
    input: () =>
      z.strictObject({
        minShadowRuns: z.number().int().min(0).default(5),
        maxMismatchRate: z.number().min(0).max(1).default(0),
        project: projectField(),
      }),
  }),
  'evolution.migrationPlan': operation<MigrationPlan>()({
    summary: 'Join two lists of records by id, or else the old files with the database.',
    effect: 'read',
    doors: USER_DOORS,
    input: () => z.strictObject({ legacyRecords: records(), modularRecords: records() }),
  }),
  'evolution.authorityPlan': operation<AuthorityPlan>()({
    summary: 'List the steps of a cutover, or what blocks it.',
    effect: 'read',
    doors: USER_DOORS,
    input: () =>
      z.strictObject({
        readiness: z
          .object({ status: z.string().default('unknown'), reasons: z.array(z.string()).default([]) })
          .optional(),
        ...sides(),
        project: projectField(),
      }),
  }),
  'evolution.cutover': operation<CutoverPreview>()({
    summary: 'Preview a cutover. Nothing is ever applied.',
    effect: 'read',
    doors: USER_DOORS,
    input: () =>
      z.strictObject({
        dryRun: z.literal(true, 'must be true (--dry-run): a cutover can only be previewed'),
        plan: z
          .object({
            approved: z.boolean().default(false),
            ...sides(),
            blockers: z.array(z.string()).default([]),
            actions: z.array(object()).default([]),
          })
          .optional(),
        project: projectField(),
      }),
  }),
};
