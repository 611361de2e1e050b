import { z } from 'zod';
import { DOORS, idField, operation, scopeFields } from './operation.ts';
import type { Commit, Origin, PullRequest, Verification } from './turns.ts';

export interface LooseEnd {
  /** A check that still fails, a request that was cut short, what the agent said is left, or its unanswered question. */
  kind: 'failing' | 'interrupted' | 'left' | 'question';
  text: string;
  turnId: string;
}

/** What a session did on one branch. One that committed to several has an entry for each. */
export interface Work {
  sessionId: string;
  host: string;
  title: string;
  branch: string | null;
  project: string | null;
  projectId: string | null;
  /** `user` if a person began any of its turns. */
  origin: Origin;
  /** These four count only what falls in the period. */
  turns: number;
  files: number;
  commits: Commit[];
  pullRequests: PullRequest[];
  /** That of the whole session. */
  verification: Verification;
  lastCheck: { command: string; passed: boolean } | null;
  looseEnds: LooseEnd[];
  lastActiveAt: string;
}

export interface Recap {
  since: string;
  until: string | null;
  /** The most recently active first. */
  sessions: Work[];
  /** How many older sessions of the period `limit` left out. */
  omitted: number;
  /** When the latest session before the period was active, if the period has none. */
  earlier: string | null;
}

export interface StoryTurn {
  id: string;
  sessionId: string;
  host: string;
  branch: string | null;
  origin: Origin;
  /** `mentioned`: it names the commit, and no turn is known to have made it. */
  role: 'committed' | 'changed' | 'mentioned';
  /** Only one that made the commit is told although it was undone. */
  undone: boolean;
  /** Its session's title. */
  task: string;
  request: string;
  /** The user's request that it carries out, where its own prompt is a "yes" or another agent's. */
  follows: { id: string; request: string } | null;
  /** What the user answered or objected along the way. */
  steering: string[];
  /** From the agent's plan, explanations and answer. */
  reasons: string[];
  commits: Commit[];
  startedAt: string;
}

export interface Story {
  file: string | null;
  line: number | null;
  /** The one asked for, or the one that last changed the line. */
  commit: Commit | null;
  /** What ties the turns to the commit. `files` is a guess: they changed its files since the commit before. */
  matchedBy: 'hash' | 'subject' | 'time' | 'pull-request' | 'files' | 'mention' | null;
  /** The turn that made the commit, then the others, oldest first. */
  turns: StoryTurn[];
  /** How many older turns `limit` left out. */
  omitted: number;
}

const time = () => z.string().min(1).max(100);

export const recapOperations = {
  'sessions.recap': operation<Recap>()({
    summary: 'Say what was done in a period: tasks, commits, pull requests, checks and loose ends.',
    effect: 'read',
    doors: DOORS,
    input: () =>
      z.strictObject({
        ...scopeFields(),
        since: time().default('7d').describe('An ISO time or date, an age such as 7d, or words such as "last week".'),
        until: time().optional(),
        branch: z.string().min(1).max(4096).optional(),
        host: idField().optional(),
        limit: z.number().int().min(1).max(2000).default(200).describe('How many sessions to read.'),
      }),
  }),
  'sessions.why': operation<Story>()({
    summary: 'Give the requests and reasons behind a commit, a file or a line.',
    effect: 'read',
    doors: DOORS,
    input: () =>
      z.strictObject({
        ...scopeFields(),
        target: z.string().trim().min(1).max(4096).describe('COMMIT, FILE or FILE:LINE.'),
        limit: z.number().int().min(1).max(200).default(10),
      }),
  }),
};
