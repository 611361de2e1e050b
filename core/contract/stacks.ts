import { z } from 'zod';
import { complaint } from './field-problems.ts';
import { healthSchema, portField, readySchema } from './health.ts';
import type { Job } from './jobs.ts';
import type { Sentence } from './message.ts';
import { DOORS, idField, noInput, operation, scopeFields, USER_DOORS } from './operation.ts';

export const MOST_PROCESSES = 100;

/** `troubled` when a process has failed or is unhealthy. */
export type StackStatus = 'running' | 'starting' | 'troubled' | 'stopped';

/** The processes of one `mio.yaml` or Procfile. Each worktree has its own. */
export interface Stack {
  id: string;
  /** Its folder's name. */
  name: string;
  file: string;
  projectId: string | null;
  status: StackStatus;
  atLogin: boolean;
  /** The latest job of each process that has run, in the file's order. */
  jobs: Job[];
  usedAt: string;
}

/** What came of starting several jobs. */
export interface Started {
  jobs: Job[];
  /** The jobs that could not be started or did not become ready, with their last lines. */
  failures: { name: string; jobId: string | null; message: Sentence; lines: string[] }[];
  /** The names of those that were not reached. */
  waiting: string[];
}

const text = (most: number) =>
  z
    .string()
    .max(most)
    .refine((value) => !value.includes('\0'), complaint('must not hold a NUL character'));

/** A process with its variables and ports filled in. */
const processSchema = () =>
  z.strictObject({
    name: idField(),
    command: text(100_000).min(1),
    cwd: text(4096),
    /** What the stack's files add to the caller's environment. */
    variables: z.record(z.string().regex(/^[\w.-]+$/), text(100_000)),
    after: z.array(idField()),
    port: portField().optional(),
    ready: readySchema().optional(),
    health: healthSchema().or(z.literal(false)).optional(),
    match: z.string().min(1).max(2000).optional(),
    tty: z.boolean().optional(),
    restart: z.enum(['no', 'on-failure', 'always']),
  });

export type StackProcess = z.output<ReturnType<typeof processSchema>>;

/** By its id or its folder. Default: the nearest at or above the caller's folder. */
const stackFields = () => ({ id: idField().optional(), cwd: z.string().min(1).max(4096).optional() });

const namesField = () => z.array(idField()).max(MOST_PROCESSES).default([]);

export const stackOperations = {
  'stacks.up': operation<Started & { id: string }>()({
    summary: 'Start the named processes of a stack with those they come after, or all, and wait until they are ready.',
    effect: 'command',
    doors: DOORS,
    input: () =>
      z.strictObject({
        ...stackFields(),
        names: namesField(),
        /** Answers after this long with how far it has got, and carries on for as long as this process lives. */
        waitSeconds: z.number().min(0).max(86_400).optional(),
      }),
  }),
  'stacks.down': operation<{ jobs: Job[] }>()({
    summary: 'Stop the named processes of a stack, or all: each before those that it comes after.',
    effect: 'write',
    doors: DOORS,
    input: () => z.strictObject({ ...stackFields(), names: namesField() }),
  }),
  'stacks.list': operation<{ stacks: Stack[] }>()({
    summary: 'List the stacks that have been started, the latest first.',
    effect: 'read',
    doors: DOORS,
    input: () => z.strictObject(scopeFields()),
  }),
  'stacks.setAtLogin': operation<Stack>()({
    summary: "Have a stack start at login as its files now describe it, or not. Only in Mio's window or at a terminal.",
    effect: 'command',
    doors: USER_DOORS,
    input: () => z.strictObject({ ...stackFields(), atLogin: z.boolean() }),
  }),
  'stacks.remove': operation<{ id: string }>()({
    summary: 'Take a stopped stack off the list, with its jobs and their logs.',
    effect: 'write',
    doors: USER_DOORS,
    input: () => z.strictObject(stackFields()),
  }),
  'stacks.login': operation<Started>()({
    summary: 'Start the stacks that are marked to start at login.',
    effect: 'command',
    doors: ['window', 'cli'],
    inRuntime: true,
    input: noInput,
  }),
  'jobs.lost': operation<{ jobs: Job[] }>()({
    summary: 'List the jobs that `jobs.restartLost` would start again.',
    effect: 'read',
    doors: USER_DOORS,
    input: () => z.strictObject(scopeFields()),
  }),
  'jobs.restartLost': operation<Started & { elsewhere: number }>()({
    summary: 'Start again, in order, the jobs that a reboot ended. `elsewhere` counts those of other projects.',
    effect: 'command',
    doors: DOORS,
    input: () => z.strictObject(scopeFields()),
  }),

  // The runtime's half of `stacks.up`. The caller reads the files, so a sandbox that hides them still does.
  'stacks.ports': operation<{ ports: Record<string, number> }>()({
    summary: 'Choose a port for each of these processes.',
    effect: 'read',
    doors: DOORS,
    inRuntime: true,
    input: () => z.strictObject({ id: idField(), names: namesField() }),
  }),
  'stacks.authorize': operation<{ ticket: string; toStart: string[] }>()({
    summary: 'Check these processes and have them approved as one. The ticket starts exactly those, once each.',
    effect: 'command',
    doors: DOORS,
    inRuntime: true,
    input: () =>
      z.strictObject({ id: idField(), file: text(4096), processes: z.array(processSchema()).max(MOST_PROCESSES) }),
  }),
  'stacks.prepare': operation<Job & { existing: boolean }>()({
    summary: 'Record the job of one approved process, without spawning it.',
    effect: 'command',
    doors: DOORS,
    inRuntime: true,
    input: () => z.strictObject({ ticket: idField(), name: idField() }),
  }),
};
