// A session's turns without their long texts, and the title that they give it.

import type { Store } from '../../base/store/store.ts';
import type { Commit, Origin, Outcome, PullRequest } from '../../contract/turns.ts';
import { branchWorkedOn } from './branch.ts';
import { titleOf } from './excerpts.ts';
import { isFragment, isRoutine, isVague, requestTitle } from './requests.ts';
import type { TurnRow } from './rows.ts';

export interface TurnOutline {
  id: string;
  sessionId: string;
  projectId: string | null;
  host: string;
  origin: Origin;
  isDelegated: boolean;
  headless: boolean;
  /** The one on which it did its work. */
  branch: string | null;
  title: string;
  hostTitle: string | null;
  /** The user chose `hostTitle`. */
  renamed: boolean;
  /** The start of the prompt. */
  opening: string;
  /** The start of a plan that was not refused. */
  plan: string | null;
  outcome: Outcome;
  files: string[];
  commits: Commit[];
  pullRequests: PullRequest[];
  startedAt: number;
  endedAt: number;
}

type Row = TurnRow & { renamed: number; plan: string | null };

/** Oldest first, without what was undone. */
export function outlineOf(store: Store, sessionId: string): TurnOutline[] {
  const rows = store.all<Row>(
    `SELECT id, project_id, host, origin, agent_id, headless, branch, title, host_title, renamed, outcome, files, commits,
       pull_requests, started_at, ended_at, substr(prompt, 1, 1000) AS prompt,
       iif(instr(passages, '"kind":"plan"'), (SELECT substr(value ->> 'text', 1, 1000) FROM json_each(passages)
         WHERE value ->> 'kind' = 'plan' AND value ->> 'refused' IS NULL), NULL) AS plan,
       iif(instr(steps, 'git checkout ') OR instr(steps, 'git switch '), steps, '[]') AS steps
     FROM turns WHERE session_id = ? AND NOT undone AND origin != 'internal' ORDER BY started_at, seq`,
    sessionId,
  );
  const branches = new Set(['main', 'master', ...rows.map(({ branch }) => branch)]);
  function branchOf(row: Row): string | null {
    const branch = branchWorkedOn(JSON.parse(row.steps), branches) ?? row.branch;
    branches.add(branch);
    return branch;
  }
  return rows.map((row) => ({
    id: row.id,
    sessionId,
    projectId: row.project_id,
    host: row.host,
    origin: row.origin,
    isDelegated: row.agent_id !== null,
    headless: row.headless === 1,
    branch: branchOf(row),
    title: row.title,
    hostTitle: row.host_title,
    renamed: row.renamed === 1,
    opening: row.prompt,
    plan: row.plan,
    outcome: row.outcome,
    files: JSON.parse(row.files),
    commits: JSON.parse(row.commits),
    pullRequests: JSON.parse(row.pull_requests),
    startedAt: row.started_at,
    endedAt: row.ended_at ?? row.started_at,
  }));
}

export const isByUser = ({ origin, isDelegated }: TurnOutline): boolean => origin === 'user' && !isDelegated;

export const isRequest = (turn: TurnOutline): boolean => isByUser(turn) && !isRoutine(turn.opening);

function planHeading(turns: TurnOutline[]): string | undefined {
  const headings = turns.flatMap(({ plan, isDelegated }) =>
    !isDelegated && plan?.startsWith('#') ? titleOf(plan) : [],
  );
  return headings.find((heading) => !isVague(heading));
}

function productTitle(turns: TurnOutline[]): string | undefined {
  const named = [
    ...turns.flatMap(({ pullRequests }) => pullRequests.map(({ title }) => title)),
    ...turns.flatMap(({ commits }) => commits.map(({ subject }) => subject)),
  ].find((text) => !isVague(text));
  return named && titleOf(named);
}

/** The host's title, a plan's heading, the first real request or, where that says little, the pull request or commit. */
export function taskTitle(turns: TurnOutline[]): string | undefined {
  const own = turns.filter(({ isDelegated }) => !isDelegated);
  const titled = own.find(({ renamed, hostTitle }) => renamed && hostTitle) ?? own.find(({ hostTitle }) => hostTitle);
  const named = titled?.hostTitle ?? planHeading(turns);
  if (named) return named;
  const request = own.find(isRequest);
  const asked = request && requestTitle(request.opening);
  if (asked && !isVague(asked) && !isFragment(asked)) return asked;
  return productTitle(turns) ?? (asked || (own.find(isByUser) ?? own[0] ?? turns[0])?.title);
}
