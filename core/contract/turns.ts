import { z } from 'zod';
import { toHostName } from './host-names.ts';
import { DOORS, idField, operation, scopeFields } from './operation.ts';

export const OUTCOMES = ['success', 'failure', 'aborted', 'unfinished'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** `stale` means that files were edited after the last passing check. */
export const VERIFICATIONS = ['passed', 'failed', 'stale', 'unchecked'] as const;
export type Verification = (typeof VERIFICATIONS)[number];

/** One thing the agent did that is worth keeping, in the order it happened. Reads and searches that worked are not kept. */
export type TurnStep =
  | { type: 'command'; command: string; exitCode: number | null; error?: string }
  | { type: 'edit'; path: string }
  | { type: 'tool-error'; tool: string; error: string };

export interface Turn {
  id: string;
  host: string;
  /** The host's own id. */
  sessionId: string;
  /** Set when a sub-agent of that session took the turn. */
  agentId: string | null;
  origin: 'user' | 'wake' | 'parent-agent';
  title: string;
  prompt: string;
  answer: string;
  outcome: Outcome;
  verification: Verification;
  toolCalls: number;
  toolErrors: number;
  steps: TurnStep[];
  /** Changed files, relative to the repository where they lie inside it. */
  files: string[];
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
  /** That of its first turn. */
  title: string;
  turns: number;
  /** These two, the project and the branch are those of its latest turn. */
  outcome: Outcome;
  verification: Verification;
  project: string | null;
  projectId: string | null;
  branch: string | null;
  tokens: { input: number; output: number };
  startedAt: string;
  lastActiveAt: string;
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
  'sessions.list': operation<{ sessions: Session[]; total: number }>()({
    summary: 'List observed sessions, the most recently active first.',
    effect: 'read',
    doors: DOORS,
    input: () => z.strictObject(listFields()),
  }),
  'sessions.get': operation<{ session: Session; turns: Turn[] }>()({
    summary: 'Show a session with its turns, oldest first.',
    effect: 'read',
    doors: DOORS,
    input: () => z.strictObject({ id: idField().describe("The host's id, or enough of its start to be unique.") }),
  }),
};
