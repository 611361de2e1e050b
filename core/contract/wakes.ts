import { z } from 'zod';
import { hostField } from './host-field.ts';
import type { HostName } from './host-names.ts';
import type { Job } from './jobs.ts';
import type { Sentence } from './message.ts';
import { DOORS, idField, noInput, operation, projectField, scopeFields, USER_DOORS } from './operation.ts';
import type { Watch } from './watches.ts';

/** `waiting` means waiting for the user, at a permission prompt or a question. */
export type SessionState = 'working' | 'idle' | 'waiting' | 'gone';

export interface LiveSession {
  host: string;
  /** The host's own id. */
  sessionId: string;
  state: SessionState;
  /** When it entered that state. */
  since: string;
  /** The title of its latest observed turn. */
  title: string | null;
  project: string | null;
  projectId: string | null;
  worktree: string | null;
  branch: string | null;
  /** Whether Mio can start a turn in it while it is idle. */
  wakeable: boolean;
  /** Messages in its inbox that it has not heard. */
  unheard: number;
  /** Recently edited, relative to the repository. */
  files: string[];
}

/** A file that several live sessions are editing. In different worktrees they meet only at a merge. */
export interface SharedFile {
  path: string;
  projectId: string;
  sessionIds: string[];
  sameWorktree: boolean;
}

export interface Board {
  sessions: LiveSession[];
  /** Those that are running, with their ports. */
  jobs: Job[];
  watches: Watch[];
  sharedFiles: SharedFile[];
  loops: Loop[];
  goals: Goal[];
  /** Those that no session has taken yet. */
  handoffs: Handoff[];
}

/** `waiter` is a hook that waits in the background, and `next-prompt` means that an idle session cannot be woken. */
export type WakeRoute = 'waiter' | 'queue' | 'plugin' | 'next-prompt';

export interface WakeAbility {
  host: HostName;
  canWake: boolean;
  route: WakeRoute;
  /** When a wake last provably reached one of its sessions. */
  lastConfirmedAt: string | null;
  /** A sentence on how this host hears of an event. */
  expectation: Sentence;
}

export type WakeReason = 'event' | 'loop' | 'goal' | 'test';

export interface Wake {
  id: string;
  host: string;
  sessionId: string;
  projectId: string | null;
  reason: WakeReason;
  text: string;
  /** `lost` when no evidence of its arrival came in time. */
  status: 'sent' | 'confirmed' | 'lost';
  /** Why it could not be sent. */
  problem: Sentence | null;
  sentAt: string;
  confirmedAt: string | null;
}

export interface WakeCost {
  wakes: number;
  confirmed: number;
  /** The size of the wake texts. */
  bytes: number;
  /** Of the observed turns that wakes began. Input includes cache reads. */
  tokens: { input: number; output: number };
  /** The most event wakes that one session gets in an hour. */
  hourlyLimit: number;
}

export interface InboxMessage {
  id: number;
  reason: WakeReason;
  /** The job or watch. */
  sourceId: string;
  eventId: number | null;
  host: string | null;
  sessionId: string | null;
  projectId: string | null;
  text: string;
  status: 'pending' | 'sent' | 'delivered' | 'withdrawn';
  /** How it arrived. */
  via: 'wake' | 'hook' | 'wait' | 'next-session' | null;
  timestamp: string;
}

export interface WakeTest {
  host: string;
  sessionId: string;
  /** False when the session gave no sign of it in time. */
  confirmed: boolean;
  message: Sentence;
}

export interface Loop {
  id: string;
  host: string;
  sessionId: string;
  projectId: string | null;
  prompt: string;
  intervalSeconds: number;
  runs: number;
  maxRuns: number;
  /** Ticks that found the session busy, planning or pursuing a goal. */
  skipped: number;
  status: 'active' | 'paused' | 'finished' | 'stopped';
  /** Why it is not active. */
  reason: Sentence | null;
  nextAt: string | null;
  createdAt: string;
}

export interface Goal {
  id: string;
  host: string;
  sessionId: string;
  projectId: string | null;
  objective: string;
  /** The command that must pass before the goal counts as complete. */
  check: string | null;
  turns: number;
  maxTurns: number;
  status: 'active' | 'paused' | 'complete' | 'blocked' | 'exhausted' | 'stopped';
  /** The agent's evidence or obstacle, or why Mio halted it. */
  reason: Sentence | null;
  createdAt: string;
  updatedAt: string;
}

export interface GoalUpdate {
  goal: Goal;
  /** Set when a check ran. A failed one leaves the goal active. */
  check: { passed: boolean; exitCode: number | null; output: string } | null;
}

export interface Handoff {
  id: string;
  fromHost: string;
  fromSessionId: string;
  toHost: HostName;
  /** The session that took it. */
  toSessionId: string | null;
  projectId: string;
  /** What the next session reads, at most 4 KB. */
  text: string;
  status: 'pending' | 'taken' | 'cancelled' | 'expired';
  createdAt: string;
  takenAt: string | null;
}

const sessionField = () =>
  idField().optional().describe("A session's id or its first characters. Default: the caller's, or the only live one.");
const promptField = () => z.string().trim().min(1).max(8000);
const byId = () => z.strictObject({ id: idField() });
const listing = () => z.strictObject({ ...scopeFields(), includeEnded: z.boolean().default(false) });
const limitField = () => z.number().int().min(1).max(1000).default(50);

export const loopInterval = () => z.number().min(30).max(86_400);

export const loopFields = () => ({
  prompt: promptField(),
  maxRuns: z.number().int().min(1).max(50).default(50),
  session: sessionField(),
});

export const goalFields = () => ({
  objective: promptField(),
  maxTurns: z.number().int().min(1).max(200).default(30),
  session: sessionField(),
});

export const wakeOperations = {
  'board.get': operation<Board>()({
    summary: 'Show who is doing what: live agent sessions, their jobs and watches, and files that two are editing.',
    effect: 'read',
    doors: DOORS,
    input: () => z.strictObject(scopeFields()),
  }),
  'wakes.abilities': operation<{ hosts: WakeAbility[] }>()({
    summary: 'Say whether each host can be woken.',
    effect: 'read',
    doors: DOORS,
    input: noInput,
  }),
  'wakes.list': operation<{ wakes: Wake[]; cost: WakeCost }>()({
    summary: 'List recent wakes, newest first, and what they cost.',
    effect: 'read',
    doors: DOORS,
    input: () =>
      z.strictObject({ ...scopeFields(), days: z.number().positive().max(3650).default(7), limit: limitField() }),
  }),
  'wakes.inbox': operation<{ messages: InboxMessage[] }>()({
    summary: "List the messages for agents' sessions, newest first.",
    effect: 'read',
    doors: DOORS,
    input: () =>
      z.strictObject({
        ...scopeFields(),
        session: idField().optional(),
        includeEnded: z.boolean().default(false),
        limit: limitField(),
      }),
  }),
  'wakes.test': operation<WakeTest>()({
    summary: 'Wake an idle session, by default the latest of a host, and wait for evidence that it heard.',
    effect: 'write',
    doors: USER_DOORS,
    inRuntime: true,
    input: () =>
      z.strictObject({
        host: hostField().optional(),
        session: idField().optional(),
        timeoutSeconds: z.number().min(1).max(300).default(30),
      }),
  }),
  'loops.start': operation<Loop>()({
    summary: 'Send a prompt to a session on a timer. A tick that finds it busy is skipped.',
    effect: 'write',
    doors: DOORS,
    inRuntime: true,
    input: () => z.strictObject({ ...loopFields(), intervalSeconds: loopInterval() }),
  }),
  'loops.list': operation<{ loops: Loop[] }>()({
    summary: 'List loops.',
    effect: 'read',
    doors: DOORS,
    input: listing,
  }),
  'loops.stop': operation<Loop>()({ summary: 'Stop a loop.', effect: 'write', doors: DOORS, input: byId }),
  'loops.resume': operation<Loop>()({
    summary: 'Resume a paused or stopped loop.',
    effect: 'write',
    doors: DOORS,
    inRuntime: true,
    input: byId,
  }),
  'goals.start': operation<Goal>()({
    summary: 'Nudge a session until it reports a goal complete or blocked.',
    effect: 'command',
    doors: DOORS,
    inRuntime: true,
    input: () => z.strictObject({ ...goalFields(), check: z.string().trim().min(1).max(8000).optional() }),
  }),
  'goals.update': operation<GoalUpdate>()({
    summary: "Report a session's goal as complete, with evidence, or as blocked, with the obstacle.",
    effect: 'write',
    doors: DOORS,
    input: () =>
      z.strictObject({
        id: idField().optional().describe("Default: the calling session's goal."),
        status: z.enum(['complete', 'blocked']),
        evidence: promptField(),
      }),
  }),
  'goals.list': operation<{ goals: Goal[] }>()({
    summary: 'List goals.',
    effect: 'read',
    doors: DOORS,
    input: listing,
  }),
  'goals.stop': operation<Goal>()({ summary: 'Stop a goal.', effect: 'write', doors: USER_DOORS, input: byId }),
  'goals.resume': operation<Goal>()({
    summary: 'Resume a goal; one that used up its turns gets as many again.',
    effect: 'write',
    doors: USER_DOORS,
    inRuntime: true,
    input: byId,
  }),
  'handoffs.create': operation<Handoff & { warning?: string }>()({
    summary: "Pass a session's task, jobs and watches to the next session of a host in this project.",
    effect: 'write',
    doors: DOORS,
    input: () =>
      z.strictObject({
        to: hostField(),
        note: z.string().trim().max(8000).optional().describe('Where things stand, and what to do next.'),
        session: idField().optional().describe("Default: the caller's, else the project's latest."),
        project: projectField(),
        dryRun: z.boolean().default(false),
      }),
  }),
  'handoffs.list': operation<{ handoffs: Handoff[] }>()({
    summary: 'List handoffs.',
    effect: 'read',
    doors: DOORS,
    input: () => listing().extend({ sessionId: idField().optional().describe('Only those from or to this session.') }),
  }),
  'handoffs.cancel': operation<Handoff>()({
    summary: 'Take back a handoff that no session has received.',
    effect: 'write',
    doors: DOORS,
    input: byId,
  }),
};
