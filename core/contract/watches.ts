import { z } from 'zod';
import type { Episode, MioEvent } from './events.ts';
import { complaint } from './field-problems.ts';
import type { Sentence } from './message.ts';
import { DOORS, type Effect, idField, operation, projectField, scopeFields, USER_DOORS } from './operation.ts';

export type WatchKind = 'file' | 'check' | 'group' | 'deadline';
/** Whether Mio is still looking. */
export type Lifecycle = 'active' | 'paused' | 'closed' | 'expired';
/** What is known of the watched work. The last three are verdicts. */
export type TaskState = 'unknown' | 'running' | 'blocked' | 'succeeded' | 'failed' | 'cancelled';
/** How well Mio can see it. */
export type Health = 'healthy' | 'degraded' | 'blind';

export const SEMANTIC_MODES = ['off', 'shadow', 'active'] as const;
export type SemanticMode = (typeof SEMANTIC_MODES)[number];

/** Output that repeats without progress, or waits for input. */
export interface Finding {
  kind: 'repeating' | 'waiting-for-input';
  line: string;
  timestamp: string;
}

export interface GroupMember {
  id: string;
  name: string;
  taskState: TaskState;
}

export interface Watch {
  id: string;
  kind: WatchKind;
  name: string;
  /** The path, the redacted command, or the members' names. Empty for a bare deadline. */
  target: string;
  objective: string | null;
  lifecycle: Lifecycle;
  taskState: TaskState;
  health: Health;
  /** A sentence on the verdict, or on why the health is not `healthy`. */
  detail: Sentence | null;
  /** Rises with each pause, resume, update and close. */
  controlRevision: number;
  ok: string | null;
  fail: string | null;
  failCodes: number[];
  intervalSeconds: number | null;
  timeoutSeconds: number | null;
  silenceSeconds: number | null;
  semanticMode: SemanticMode;
  /** Newest first. */
  findings: Finding[];
  /** Whether the newest finding still holds. */
  stalled: boolean;
  members: GroupMember[];
  /** Whether a group succeeds with all its members or with the first. */
  until: 'all' | 'any' | null;
  openEpisodes: number;
  cwd: string | null;
  projectId: string | null;
  project: string | null;
  /** The agent that asked for it. */
  host: string | null;
  sessionId: string | null;
  createdAt: string;
  deadlineAt: string | null;
  expiresAt: string | null;
  /** When the file last grew, or the check's output last changed. */
  lastActivityAt: string | null;
  /** When it stopped looking for good. */
  finishedAt: string | null;
}

export interface CreatedWatch extends Watch {
  /** The same watch was already there, and is returned as it stands. */
  existing: boolean;
}

export interface WatchDetails extends Watch {
  /** The last lines of output, redacted. */
  output: string[];
  /** Newest first. */
  episodes: Episode[];
  events: MioEvent[];
}

export interface WatchSummary {
  /** Watches that are still looking. */
  active: number;
  paused: number;
  /** Those of the active ones that are degraded or blind. */
  degraded: number;
  /** Of jobs and watches. */
  openEpisodes: number;
  /** The open episodes that are not good news. */
  needsAttention: number;
  unreadEvents: number;
  nearestDeadline: { watchId: string; name: string; at: string; overdue: boolean } | null;
}

export const CHECK_DEFAULTS = { intervalSeconds: 30, timeoutSeconds: 10, silenceSeconds: 30 * 60 };
const MAX_GROUP_MEMBERS = 100;
export const MAX_OUTPUT_LINES = 200;

const YEAR_SECONDS = 366 * 86_400;
const pattern = () => z.string().min(1).max(2000);
const path = () =>
  z
    .string()
    .min(1)
    .max(4096)
    .regex(/^[^\0]*$/, complaint('cannot hold a NUL character'));
const command = () =>
  z
    .string()
    .trim()
    .min(1)
    .max(32_000)
    .regex(/^[^\0]*$/, complaint('cannot hold a NUL character'));
const moment = () => z.string().min(1).max(100).describe('A span such as 30m, or a date and time.');
const DEADLINE = { field: 'deadline', end: 'to' } as const;
const requestId = () => z.string().min(1).max(200).optional();

const commonFields = () => ({
  name: z.string().trim().min(1).max(200).optional(),
  objective: z.string().trim().min(1).max(2000).optional(),
  deadline: moment().optional(),
  /** 0 for never. */
  expireSeconds: z.number().min(0).max(YEAR_SECONDS).optional(),
  requestId: requestId(),
});

const outputFields = () => ({
  ok: pattern().optional(),
  fail: pattern().optional(),
  /** 0 for no limit. */
  silenceSeconds: z.number().min(0).max(YEAR_SECONDS).optional(),
  semanticMode: z.enum(SEMANTIC_MODES).optional(),
});

const checkFields = () => ({
  intervalSeconds: z.number().min(0.1).max(86_400).optional(),
  timeoutSeconds: z.number().min(0.1).max(3600).optional(),
  failCodes: z.array(z.number().int().min(0).max(0xffff_ffff)).max(256).optional(),
});

/** A watch's options, by the names that all code uses. The command line and the tools have their own for the spans. */
export type OutputOptions = z.output<z.ZodObject<ReturnType<typeof outputFields>>>;
export type CheckOptions = z.output<z.ZodObject<ReturnType<typeof checkFields>>>;

export const SPAN_NAMES = [
  { option: 'intervalSeconds', flag: 'interval', argument: 'interval_s' },
  { option: 'timeoutSeconds', flag: 'timeout', argument: 'timeout_s' },
  { option: 'silenceSeconds', flag: 'silence', argument: 'silence_s' },
  { option: 'expireSeconds', flag: 'expire', argument: 'expire_s' },
] as const;

/** Gives the spans among a door's fields the names of the options. */
export function withOptionNames(fields: object, spelling: 'flag' | 'argument'): Record<string, unknown> {
  const optionFor = (name: string) => SPAN_NAMES.find((span) => span[spelling] === name)?.option ?? name;
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [optionFor(name), value]));
}

const newWatchFields = () => ({
  ...commonFields(),
  project: projectField(),
  session: idField().optional().describe("The agent session to wake. Default: the caller's."),
});

const controlFields = () => ({
  id: idField(),
  requestId: requestId(),
  expectedControlRevision: z.number().int().min(0).optional(),
});

const control = (summary: string, effect: Effect) =>
  operation<Watch>()({ summary, effect, doors: DOORS, inRuntime: true, input: () => z.strictObject(controlFields()) });

export const watchOperations = {
  'watches.file': operation<CreatedWatch>()({
    summary: 'Watch a file for a line that means success or failure.',
    effect: 'write',
    doors: DOORS,
    inRuntime: true,
    moment: DEADLINE,
    input: () =>
      z.strictObject({ path: path(), fromStart: z.boolean().optional(), ...outputFields(), ...newWatchFields() }),
  }),
  'watches.check': operation<CreatedWatch>()({
    summary: 'Run a command at intervals until it reports success or failure.',
    effect: 'command',
    doors: DOORS,
    inRuntime: true,
    moment: DEADLINE,
    input: () =>
      z.strictObject({
        command: command(),
        cwd: path().optional(),
        ...checkFields(),
        ...outputFields(),
        ...newWatchFields(),
      }),
  }),
  'watches.group': operation<CreatedWatch>()({
    summary: 'Watch several watches and jobs as one.',
    effect: 'write',
    doors: DOORS,
    inRuntime: true,
    moment: DEADLINE,
    input: () =>
      z.strictObject({
        members: z.array(idField()).min(1).max(MAX_GROUP_MEMBERS),
        until: z.enum(['all', 'any']).default('all'),
        ...newWatchFields(),
      }),
  }),
  'watches.deadline': operation<CreatedWatch>()({
    summary: 'Raise an event at a given time.',
    effect: 'write',
    doors: DOORS,
    inRuntime: true,
    moment: DEADLINE,
    input: () => z.strictObject({ ...newWatchFields(), deadline: moment() }),
  }),
  'watches.list': operation<{ watches: Watch[]; hidden: number }>()({
    summary: 'List watches, newest first. `hidden` counts the closed and expired ones left out.',
    effect: 'read',
    doors: DOORS,
    input: () => z.strictObject({ ...scopeFields(), includeClosed: z.boolean().optional() }),
  }),
  'watches.inspect': operation<WatchDetails>()({
    summary: 'Show a watch with its latest output, episodes and events.',
    effect: 'read',
    doors: DOORS,
    input: () => z.strictObject({ id: idField(), lines: z.number().int().min(0).max(MAX_OUTPUT_LINES).optional() }),
  }),
  'watches.summary': operation<WatchSummary>()({
    summary: 'Count watches and episodes, and give the nearest deadline.',
    effect: 'read',
    doors: DOORS,
    input: () => z.strictObject(scopeFields()),
  }),
  'watches.checkNow': control('Look at once, without waiting for the next interval.', 'command'),
  'watches.pause': control('Stop looking until the watch is resumed.', 'write'),
  'watches.resume': control('Go on with a paused watch.', 'command'),
  'watches.close': control('End a watch and resolve its episodes.', 'write'),
  'watches.remove': operation<{ id: string }>()({
    summary: 'End a watch, and delete it with its output, events and episodes.',
    effect: 'write',
    doors: USER_DOORS,
    inRuntime: true,
    input: () => z.strictObject({ id: idField() }),
  }),
  'watches.update': operation<Watch>()({
    summary: "Change a watch's settings. Null removes a pattern or the deadline.",
    effect: 'command',
    doors: DOORS,
    inRuntime: true,
    moment: DEADLINE,
    input: () =>
      z.strictObject({
        ...commonFields(),
        ...outputFields(),
        ...checkFields(),
        ...controlFields(),
        command: command().optional(),
        ok: pattern().nullish(),
        fail: pattern().nullish(),
        deadline: moment().nullish(),
      }),
  }),
};
