import { z } from 'zod';
import { complaint } from './field-problems.ts';
import { type Health, healthSchema, readySchema } from './health.ts';
import type { Sentence } from './message.ts';
import { DOORS, idField, operation, scopeFields, USER_DOORS } from './operation.ts';

export type JobStatus = 'running' | 'exited' | 'stopped' | 'timed-out' | 'lost';

export interface Job {
  id: string;
  name: string;
  /** As it would be typed in a shell, redacted. */
  command: string;
  cwd: string;
  projectId: string | null;
  /** The command's process. Null until it has started. */
  pid: number | null;
  status: JobStatus;
  exitCode: number | null;
  signal: string | null;
  match: string | null;
  /** Set once the pattern ran away. All output counts as matching from then on. */
  patternTimedOut: boolean;
  /** Whether every batch of output is an event. */
  wake: boolean;
  /** Whether it runs in a pseudo-terminal. */
  tty: boolean;
  /** Set while it waits for input: what it asked, which may be nothing. */
  question: string | null;
  lifetime: 'persistent' | 'session';
  restartOnFailure: boolean;
  restarts: number;
  /** Processes that outlived the command. Stopping the job ends them. */
  leftovers: number;
  /** In the answer to a stop: the shared daemons that it started, and that were left running. */
  spared?: string[];
  lines: number;
  /** The number of its latest run's first line. */
  firstLine: number;
  matches: number;
  /** The oldest lines, deleted to keep the log within its cap. */
  droppedLines: number;
  host: string | null;
  sessionId: string | null;
  startedAt: string;
  endedAt: string | null;
  timeoutAt: string | null;
  /** Null for a job without checks. A finished job keeps its last. */
  health: Health | null;
  /** Where it serves, as its `ready` check found. */
  url: string | null;
  stackId: string | null;
  /** Listening TCP ports. Present only where they were asked for. */
  ports?: number[];
}

export interface StartedJob extends Job {
  /** True when the same named command was already running in that folder. */
  existing: boolean;
  /** Why its output may not come as the caller expects. */
  hint?: string | undefined;
}

export interface RestartedJob extends Job {
  /** `caller` when that was asked for, or when the job's own variables are no longer kept. */
  environment: 'kept' | 'caller';
}

export interface LogLine {
  /** Counts from 1, and carries on across restarts. */
  n: number;
  text: string;
  /** With `marks`: the job's pattern matches this line. */
  matched?: true;
  /** With `times`: when Mio read it. */
  at?: string;
}

export interface LogPage {
  lines: LogLine[];
  /** Pass it as `since` to read on. */
  next: number;
  /** The number of the newest line. Lines `dropped + 1` to `total` can be read. */
  total: number;
  dropped: number;
  /** What follows the last newline so far, such as a prompt or a progress bar. */
  partial: string | null;
  /** Whether more output can come. */
  live: boolean;
}

export interface PatternTrial {
  /** Why the pattern cannot be used: it does not parse, or it ran away on the sample. */
  problem: Sentence | null;
  /** The sample's matching lines, counted from 1, with the first match's range in the line without ANSI codes. */
  matches: { n: number; start: number; end: number }[];
}

const YEAR_SECONDS = 366 * 86_400;

const word = () =>
  z
    .string()
    .max(100_000)
    .refine((text) => !text.includes('\0'), complaint('must not hold a NUL character'));

const patternField = () => z.string().min(1).max(2000);

const startInput = () =>
  z.strictObject({
    argv: z.array(word()).min(1).max(10_000).optional(),
    command: word().trim().min(1).optional(),
    cwd: word().min(1).optional(),
    name: z.string().trim().min(1).max(100).optional(),
    match: patternField().optional(),
    wake: z.boolean().optional(),
    tty: z.boolean().optional(),
    /** 0 for never. An agent's job gets an hour by default, unless it is a server. */
    timeoutSeconds: z.number().min(0).max(YEAR_SECONDS).optional(),
    lifetime: z.enum(['persistent', 'session']).optional(),
    restartOnFailure: z.boolean().optional(),
    /** How many failures in a row are restarted. */
    maxRestarts: z.number().int().min(1).max(1000).optional(),
    ready: readySchema().optional(),
    health: healthSchema().or(z.literal(false)).optional(),
    /** The agent session to wake, when it is not the caller's. */
    session: idField().optional(),
    /** The caller will call `jobs.wait` and report the result itself. */
    foreground: z.boolean().optional(),
    /** The CLI passes on all the output, so the job is slowed rather than let any of it be dropped. */
    streamed: z.boolean().optional(),
  });

export type StartJobInput = z.output<ReturnType<typeof startInput>>;

/** A job's id, the beginning of one, or its name. */
const jobInput = () => z.strictObject({ id: idField() });

const restartInput = () =>
  jobInput().extend({
    /** Takes the caller's variables instead of those that the job was started with. */
    freshEnv: z.boolean().optional(),
  });

const lineNumber = () => z.number().int().min(0);

export const jobOperations = {
  'jobs.start': operation<StartedJob>()({
    summary: 'Start a job from `argv` or a shell `command`. A caller with no folder must give `cwd`.',
    effect: 'command',
    doors: DOORS,
    input: startInput,
  }),
  'jobs.restart': operation<RestartedJob>()({
    summary: 'Stop a job if it runs, and start it again with the same id, log and variables.',
    effect: 'command',
    doors: DOORS,
    input: restartInput,
  }),
  'jobs.stop': operation<Job>()({
    summary: "End a job's whole process tree.",
    effect: 'write',
    doors: DOORS,
    inRuntime: true,
    input: () =>
      jobInput().extend({
        signal: z.enum(['SIGTERM', 'SIGINT']).optional(),
        graceSeconds: z.number().min(0).max(600).optional(),
      }),
  }),
  'jobs.stopAll': operation<{ jobs: Job[] }>()({
    summary: 'Stop every running job.',
    effect: 'write',
    doors: USER_DOORS,
    inRuntime: true,
    input: () => z.strictObject(scopeFields()),
  }),
  'jobs.list': operation<{ jobs: Job[] }>()({
    summary: 'List jobs: running ones first, then the newest.',
    effect: 'read',
    doors: DOORS,
    input: () =>
      z.strictObject({
        ...scopeFields(),
        running: z.boolean().optional(),
        /** How many finished jobs to add to the running ones. */
        limit: z.number().int().min(0).max(1000).default(50),
        /** Looks at the processes now and adds their ports. Starts the runtime if a job may be running. */
        ports: z.boolean().optional(),
      }),
  }),
  'jobs.get': operation<Job>()({
    summary: 'Describe a job, with its listening ports.',
    effect: 'read',
    doors: DOORS,
    input: jobInput,
  }),
  'jobs.logs': operation<LogPage>()({
    summary:
      "Read a job's output, redacted: the lines after `since`, the last `tail` lines, or the last of those after.",
    effect: 'read',
    doors: DOORS,
    input: () =>
      jobInput().extend({
        since: lineNumber().optional(),
        tail: lineNumber().optional(),
        /** Leaves out this line and all after it. */
        before: lineNumber().optional(),
        limit: z.number().int().min(1).max(10_000).default(1000),
        /** Keeps only lines that hold this text, whatever its case. */
        search: z.string().min(1).max(1000).optional(),
        /** Keeps colour codes. Other control codes never pass. */
        ansi: z.boolean().optional(),
        marks: z.boolean().optional(),
        times: z.boolean().optional(),
        /** With `since`: waits this long for a later line, or for the job's end. */
        waitSeconds: z.number().min(0).max(50).optional(),
      }),
  }),
  'jobs.wait': operation<Job>()({
    summary:
      'Wait for a foreground job to end. With a timeout, one that outlasts it or asks a question becomes a background job.',
    effect: 'read',
    doors: DOORS,
    inRuntime: true,
    input: () => jobInput().extend({ timeoutSeconds: z.number().min(0).max(86_400).optional() }),
  }),
  'jobs.ready': operation<Job>()({
    summary: 'Wait until a job is ready, has failed to become so in time, or has ended.',
    effect: 'read',
    doors: DOORS,
    inRuntime: true,
    input: () => jobInput().extend({ timeoutSeconds: z.number().min(0).max(86_400).optional() }),
  }),
  'jobs.remove': operation<{ id: string }>()({
    summary: 'Delete a finished job and its log.',
    effect: 'write',
    doors: USER_DOORS,
    input: jobInput,
  }),
  'patterns.try': operation<PatternTrial>()({
    summary: 'Try a pattern on sample text, as a job or a watch would apply it.',
    effect: 'read',
    doors: USER_DOORS,
    input: () => z.strictObject({ pattern: patternField(), text: z.string().max(200_000) }),
  }),

  // The runtime's half of the operations above. They are split so that the CLI can spawn a job itself.
  'jobs.prepare': operation<StartedJob>()({
    summary: 'Check and record a job, without spawning it.',
    effect: 'command',
    doors: DOORS,
    inRuntime: true,
    input: startInput,
  }),
  'jobs.prepareRestart': operation<RestartedJob>()({
    summary: 'Check a restart and end the present run.',
    effect: 'command',
    doors: DOORS,
    inRuntime: true,
    input: restartInput,
  }),
  'jobs.launch': operation<Job>()({
    summary: 'Spawn a prepared job, or take note of what came of spawning it.',
    effect: 'command',
    doors: DOORS,
    inRuntime: true,
    input: () =>
      jobInput().extend({
        pid: z.number().int().min(2).optional(),
        failure: z.string().optional(),
      }),
  }),
  'jobs.sync': operation<{ ports: Record<string, number[]> }>()({
    summary: "Bring jobs' records and logs up to date.",
    effect: 'read',
    doors: DOORS,
    inRuntime: true,
    input: () =>
      z.strictObject({
        ids: z.array(idField()),
        ports: z.boolean().optional(),
        wait: z.strictObject({ since: lineNumber(), seconds: z.number().min(0).max(50) }).optional(),
      }),
  }),
};
