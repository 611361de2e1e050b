import { z } from 'zod';
import type { Fix, RecordType, SearchResult } from './memory.ts';
import type { Sentence } from './message.ts';
import { DOORS, idField, operation, scopeFields } from './operation.ts';

export type InjectionTrigger =
  'session-start' | 'prompt' | 'failure' | 'file' | 'command' | 'correction' | 'news' | 'handoff';

export interface InjectedItem {
  id: string;
  type: RecordType;
  /** Why this record was chosen, such as "pinned". */
  reason: Sentence;
  /** The start of the record as it is now. The log itself keeps no text. */
  preview: string;
}

/** Context that an agent got without asking. */
export interface Injection {
  id: number;
  trigger: InjectionTrigger;
  reason: Sentence;
  /** UTF-8 bytes, wrapper included. */
  bytes: number;
  /** Records that have been forgotten since are missing. */
  items: InjectedItem[];
  timestamp: string;
}

export interface InjectionTotals {
  count: number;
  bytes: number;
  /** An estimate from the bytes. */
  tokens: number;
}

export interface SessionInjections extends InjectionTotals {
  host: string;
  sessionId: string;
  project: string | null;
  projectId: string | null;
  lastAt: string;
  /** Newest first. */
  injections: Injection[];
}

export interface InjectionLog {
  /** The most recent first. */
  sessions: SessionInjections[];
  /** Over every session in scope, listed or not. */
  totals: InjectionTotals & { sessions: number };
  /** The most that one session gets between compactions. */
  sessionLimitBytes: number;
}

export type Risk = 'high' | 'moderate' | 'low' | 'unknown';

export interface PolicyWarning {
  rule: string;
  risk: 'high' | 'moderate';
  message: Sentence;
  safer: Sentence;
}

export interface CommandHistory {
  runs: number;
  failures: number;
  /** The latest few. */
  recentFailures: { turnId: string; host: string; command: string; error: string; timestamp: string }[];
  /** What cured the latest failure that has a known cure. */
  fix: Fix | null;
}

export interface PolicyAdvice {
  action: string;
  /** `unknown` when no rule applies and the command has no history. */
  risk: Risk;
  advice: Sentence;
  warnings: PolicyWarning[];
  history: CommandHistory;
  notes: SearchResult[];
}

export const recallOperations = {
  'injections.list': operation<InjectionLog>()({
    summary: 'Show what agents were told unasked, by session.',
    effect: 'read',
    doors: DOORS,
    input: () =>
      z.strictObject({
        ...scopeFields(),
        host: z.string().min(1).max(200).optional(),
        sessionId: idField().optional(),
        limit: z.number().int().min(1).max(500).default(20).describe('How many sessions.'),
      }),
  }),
  'policy.check': operation<PolicyAdvice>()({
    summary: 'Check the risk and history of an action before taking it. Advises, never blocks.',
    effect: 'read',
    doors: DOORS,
    input: () => z.strictObject({ ...scopeFields(), action: z.string().trim().min(1).max(100_000) }),
  }),
};
