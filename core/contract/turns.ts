import { z } from 'zod';
import { toHostName } from './host-names.ts';
import { DOORS, idField, operation, scopeFields } from './operation.ts';
import type { Passage } from './passages.ts';

export const OUTCOMES = ['success', 'failure', 'aborted', 'unfinished'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** `stale` means that files were edited after the last passing check. */
export const VERIFICATIONS = ['passed', 'failed', 'stale', 'unchecked'] as const;
export type Verification = (typeof VERIFICATIONS)[number];

export interface CommandStep {
  type: 'command';
  command: string;
  exitCode: number | null;
  /** Also set with an exit code of 0, where a pipe hid a failure that the output shows. */
  error?: string;
  /** How a check went whose exit code is hidden, as by `| tail`, going by its runner's summary. */
  verdict?: 'passed' | 'failed';
  /** Soon after a failure: the agent's sentences on a cause or a change, up to the next command. */
  said?: string[];
}

export interface Commit {
  /** As git printed it. Null for a quiet commit whose hash the turn never showed. */
  hash: string | null;
  subject: string;
  /** It replaces the commit before it. */
  amends?: true;
}

export interface PullRequest {
  url: string;
  number: number;
  /** Empty where the transcript does not show it. */
  title: string;
}

/** One thing the agent did that is worth keeping, in the order it happened. Reads and searches that worked are not kept. */
export type TurnStep =
  CommandStep | { type: 'edit'; path: string } | { type: 'tool-error'; tool: string; error: string };

/** Who began a turn. */
export type Origin =
  | 'user'
  /** Mio, another session, or the end of something that ran in the background. */
  | 'wake'
  | 'parent-agent'
  /** Another agent of a team. */
  | 'teammate'
  /** A timer: a loop's tick, a cron job, a heartbeat. */
  | 'schedule'
  /** The host itself: a hook's message, the continuation of a goal or of a compacted session. */
  | 'host'
  /** Another program, which runs the host for its own ends. */
  | 'program'
  /** The host's own use of a model, such as an approval reviewer. Only its tokens are kept. */
  | 'internal';

export interface Turn {
  id: string;
  host: string;
  /** The name of the machine that it was synced from. */
  machine?: string;
  /** The host's own id. */
  sessionId: string;
  /** Set when a sub-agent of that session took the turn. */
  agentId: string | null;
  origin: Origin;
  /** Run with nobody at the keyboard, as by `claude -p`: the user's own request, or a script's. */
  headless: boolean;
  /** Taken back by a rewind or a rollback. */
  undone: boolean;
  title: string;
  /** The host's own name for the session. It is on the session's first turn, or on the last turn that it sums up. */
  hostTitle: string | null;
  /** With the messages that were sent while the agent worked. */
  prompt: string;
  /** The last thing that the agent said. */
  answer: string;
  /**
   * What else was said, in order. If the first is of the kind `prompt`, `prompt` is made of several parts, which are
   * all here, the typed one first even if it is empty. `passagesOf` gives the whole turn.
   */
  passages: Passage[];
  outcome: Outcome;
  verification: Verification;
  toolCalls: number;
  toolErrors: number;
  steps: TurnStep[];
  /** Changed files, relative to the repository where they lie inside it. */
  files: string[];
  commits: Commit[];
  /** Those that it opened. */
  pullRequests: PullRequest[];
  model: string | null;
  /** Input tokens include cache reads and writes. */
  tokens: { input: number; output: number };
  cwd: string | null;
  /** The project's name. */
  project: string | null;
  projectId: string | null;
  branch: string | null;
  startedAt: string;
  endedAt: string | null;
}

/** The turns of one conversation with a host, its sub-agents' included. */
export interface Session {
  /** The host's own id. */
  id: string;
  host: string;
  /** Names its task: the host's title, a plan's heading, the first real request, or its pull request or commit. */
  title: string;
  turns: number;
  /** This, the project and the branch are those of its latest turn. */
  outcome: Outcome;
  /** What the checks of all its turns prove together. */
  verification: Verification;
  project: string | null;
  projectId: string | null;
  branch: string | null;
  tokens: { input: number; output: number };
  startedAt: string;
  lastActiveAt: string;
}

export interface ListedSession extends Session {
  /** With a query: the turn that answers it best, and an excerpt with the offsets of the words that matched. */
  found?: { turnId: string; excerpt: string; highlights: [start: number, end: number][] };
}

const listFields = () => ({
  ...scopeFields(),
  // Imported turns can come from agents that Mio does not know.
  host: idField()
    .transform((word): string => toHostName(word) ?? word)
    .optional(),
  limit: z.number().int().min(1).max(100_000).default(50),
  offset: z.number().int().min(0).default(0),
});

export const turnOperations = {
  'turns.list': operation<{ turns: Turn[]; total: number }>()({
    summary: 'List observed turns, newest first.',
    effect: 'read',
    doors: DOORS,
    input: () =>
      z.strictObject({
        ...listFields(),
        sessionId: idField().optional(),
        outcome: z.enum(OUTCOMES).optional(),
        verification: z.enum(VERIFICATIONS).optional(),
      }),
  }),
  'sessions.list': operation<{ sessions: ListedSession[]; total: number }>()({
    summary: 'List observed sessions, the most recently active first.',
    effect: 'read',
    doors: DOORS,
    input: () =>
      z.strictObject({
        ...listFields(),
        since: z.string().min(1).max(100).optional().describe('An ISO time or date, or an age such as 7d.'),
        branch: z.string().min(1).max(4096).optional(),
        query: z.string().max(100_000).optional().describe('Only the sessions that answer this best, the best first.'),
      }),
  }),
  'sessions.get': operation<{ session: Session; turns: Turn[] }>()({
    summary: 'Show a session with its turns, oldest first.',
    effect: 'read',
    doors: DOORS,
    input: () => z.strictObject({ id: idField().describe("The host's id, or enough of its start to be unique.") }),
  }),
};
