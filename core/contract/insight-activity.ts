import { z } from 'zod';
import { limitField, type Period, periodField } from './insight-fields.ts';
import { DOORS, idField, operation, scopeFields, USER_DOORS } from './operation.ts';
import type { Outcome, Verification } from './turns.ts';

export interface Usage {
  turns: number;
  outcomes: Record<Outcome, number>;
  verification: Record<Verification, number>;
  toolCalls: number;
  toolErrors: number;
  tokens: { input: number; output: number };
}

export interface Stats {
  /** Null for every project. */
  project: string | null;
  period: Period;
  /** The totals of every period, whichever was asked for. */
  periods: Record<Period, Usage>;
  totals: Usage;
  /** Busiest first. */
  byHost: (Usage & { host: string })[];
  byModel: (Usage & { model: string | null })[];
  byProject: (Usage & { project: string | null; projectId: string | null })[];
  /** The heatmap: local days (`2026-03-01`) of the last 53 weeks that had a turn, oldest first. */
  days: { date: string; turns: number; tokens: number }[];
  /** In days, over all time. The current streak survives until a whole day passes without a turn. */
  streak: { current: number; longest: number; activeDays: number };
}

export interface RecurringError {
  signature: string;
  /** The latest wording. */
  error: string;
  /** The command or tool that failed last. */
  command: string;
  /** In how many turns, and sessions, it was seen. */
  count: number;
  sessions: number;
  hosts: string[];
  lastSeenAt: string;
  turnId: string;
  projectId: string | null;
  /** A fix that Mio has learned for it. */
  fixId: string | null;
}

export interface SessionDiff {
  sessionId: string;
  host: string;
  root: string;
  ref: string;
  /** `outside` is a file beyond the repository, which git cannot compare. Counts are null for binary files. */
  files: {
    path: string;
    status: 'added' | 'modified' | 'deleted' | 'untracked' | 'unchanged' | 'outside';
    added: number | null;
    removed: number | null;
  }[];
  patch: string;
  truncated: boolean;
}

export const activityOperations = {
  'insights.stats': operation<Stats>()({
    summary: 'Turns, outcomes and tokens by host, model and project, with daily activity and streaks.',
    effect: 'read',
    doors: DOORS,
    input: () => z.strictObject({ period: periodField(), ...scopeFields() }),
  }),
  'insights.errors': operation<{ errors: RecurringError[] }>()({
    summary: 'Errors that came up in more than one turn, most frequent first.',
    effect: 'read',
    doors: DOORS,
    input: () => z.strictObject({ period: periodField(), limit: limitField(10, 100), ...scopeFields() }),
  }),
  'insights.diff': operation<SessionDiff>()({
    summary: 'Compare the files that a session changed with a git ref. Changes nothing.',
    effect: 'read',
    doors: USER_DOORS,
    input: () =>
      z.strictObject({
        sessionId: idField().optional().describe('Default: the latest session that changed a file.'),
        ref: z.string().min(1).max(1000).optional().describe('Default: the last commit before the session.'),
        ...scopeFields(),
      }),
  }),
};
