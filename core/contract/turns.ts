export type Outcome = 'success' | 'failure' | 'aborted' | 'unfinished';

/** `stale` means that files were edited after the last passing check. */
export type Verification = 'passed' | 'failed' | 'stale' | 'unchecked';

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

export const turnOperations = {};
