import type { Store } from '../../base/store/store.ts';
import { isoTime } from '../../base/system/text.ts';
import type { Spoken } from '../../contract/passages.ts';
import type { Outcome, Turn, Verification } from '../../contract/turns.ts';

export interface TurnRow {
  seq: number;
  id: string;
  project_id: string | null;
  /** The project's name, joined in by `SELECT_TURNS`. */
  project: string | null;
  host: string;
  session_id: string;
  agent_id: string | null;
  origin: Turn['origin'];
  headless: number;
  undone: number;
  title: string;
  host_title: string | null;
  prompt: string;
  answer: string;
  passages: string;
  outcome: Outcome;
  verification: Verification;
  tool_calls: number;
  tool_errors: number;
  steps: string;
  files: string;
  commits: string;
  pull_requests: string;
  checks: string | null;
  model: string | null;
  input_tokens: number;
  output_tokens: number;
  cwd: string | null;
  branch: string | null;
  started_at: number;
  ended_at: number | null;
  updated_at: number;
  machine: string | null;
}

/** Gives `TurnRow`s; add a WHERE clause. */
export const SELECT_TURNS =
  'SELECT turns.*, (SELECT name FROM projects WHERE projects.id = turns.project_id) AS project FROM turns';

export type SpokenColumns = Pick<TurnRow, 'prompt' | 'answer' | 'passages' | 'host_title'>;

export function spokenIn({ prompt, answer, passages, host_title }: SpokenColumns): Required<Spoken> {
  return { hostTitle: host_title, prompt, answer, passages: JSON.parse(passages) };
}

export function toTurn(row: TurnRow): Turn {
  return {
    id: row.id,
    host: row.host,
    sessionId: row.session_id,
    agentId: row.agent_id,
    origin: row.origin,
    headless: row.headless === 1,
    undone: row.undone === 1,
    title: row.title,
    ...spokenIn(row),
    outcome: row.outcome,
    verification: row.verification,
    toolCalls: row.tool_calls,
    toolErrors: row.tool_errors,
    steps: JSON.parse(row.steps),
    files: JSON.parse(row.files),
    commits: JSON.parse(row.commits),
    pullRequests: JSON.parse(row.pull_requests),
    model: row.model,
    tokens: { input: row.input_tokens, output: row.output_tokens },
    cwd: row.cwd,
    ...(row.machine && { machine: row.machine }),
    project: row.project,
    projectId: row.project_id,
    branch: row.branch,
    startedAt: isoTime(row.started_at),
    endedAt: isoTime(row.ended_at),
  };
}

export function getTurn(store: Store, id: string): Turn | undefined {
  const row = store.get<TurnRow>(`${SELECT_TURNS} WHERE id = ?`, id);
  return row && toTurn(row);
}
