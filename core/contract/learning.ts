import { z } from 'zod';
import { hostField } from './host-field.ts';
import type { HostName } from './host-names.ts';
import type { Sentence } from './message.ts';
import { DOORS, idField, operation, scopeFields, USER_DOORS } from './operation.ts';

/** One time that the user said it. */
export interface Evidence {
  quote: string;
  sessionId: string;
  turnId: string;
  host: string;
  timestamp: string;
}

/** Mio found it in the user's words, an agent did for `mio learn`, or the user accepted a proposal. */
export type LearnedBy = 'words' | 'agent' | 'review';

/** A rule, a decision, a pitfall or a proposal. A proposal keeps its id when it becomes a rule. */
export interface Lesson {
  id: string;
  content: string | Sentence;
  project: string | null;
  projectId: string | null;
  paths: string[];
  commands: string[];
  /** Null for a proposal, and for a note that was written. */
  learnedBy: LearnedBy | null;
  /** Oldest first. */
  evidence: Evidence[];
  /** In how many sessions the user said it. */
  sessions: number;
  /** How many sessions it was given to. */
  given: number;
  /** When it was last said, or else written. */
  timestamp: string;
}

export interface Learned {
  rules: Lesson[];
  decisions: Lesson[];
  proposals: Lesson[];
  /** Errors and what cured them. `memory.get` opens each with its evidence. */
  pitfalls: Lesson[];
}

export interface Batch {
  id: string;
  messages: number;
  /** The instructions, the messages, and the form of the answer. */
  text: string;
}

/** What no agent has read yet. `tokens` is an estimate from the bytes. */
export interface Backlog {
  batches: number;
  messages: number;
  bytes: number;
  tokens: number;
}

export interface Submitted {
  added: { id: string; content: string }[];
  /** Known already, and now with more evidence. */
  merged: { id: string; content: string }[];
  /** The entries that were retired in favour of those above. */
  superseded: { id: string; by: string }[];
  refused: { text: string; reason: string }[];
}

export interface Promotion {
  path: string;
  /** Empty if the file has the rule. */
  diff: string;
  written: boolean;
}

export const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'] as const;

const phrases = () => z.array(z.string().trim().min(1).max(300)).max(20).nullish();

/** Not strict, since a model writes it. */
const finding = () =>
  z.object({
    kind: z.enum(['rule', 'decision']).default('rule'),
    text: z.string().trim().min(1).max(1000),
    quotes: z.array(z.object({ message: z.string().max(200), quote: z.string().max(2000) })).max(50),
    cues: phrases(),
    paths: phrases(),
    commands: phrases(),
    sameAs: z.string().max(200).nullish(),
    supersedes: z.string().max(200).nullish(),
  });

export const learningOperations = {
  'learn.list': operation<Learned>()({
    summary: "List rules, decisions, pitfalls and proposals, with the user's words behind each.",
    effect: 'read',
    doors: USER_DOORS,
    input: () => z.strictObject(scopeFields()),
  }),
  'learn.waiting': operation<{ proposals: number }>()({
    summary: 'Count the proposals that wait for review.',
    effect: 'read',
    doors: USER_DOORS,
    input: () => z.strictObject(scopeFields()),
  }),
  'learn.accept': operation<Lesson>()({
    summary: 'Make a proposal a rule, as it is or in other words.',
    effect: 'write',
    doors: USER_DOORS,
    input: () => z.strictObject({ id: idField(), content: z.string().trim().min(1).max(100_000).optional() }),
  }),
  'learn.dismiss': operation<{ id: string; dismissed: boolean }>()({
    summary: 'Dismiss a proposal, a rule or a pitfall, so that it is not learned again, or take that back.',
    effect: 'write',
    doors: USER_DOORS,
    input: () => z.strictObject({ id: idField(), dismissed: z.boolean().default(true) }),
  }),
  'learn.promote': operation<Promotion>()({
    summary: "Add a rule to its project's AGENTS.md or CLAUDE.md.",
    effect: 'write',
    doors: USER_DOORS,
    input: () =>
      z.strictObject({ id: idField(), file: z.enum(INSTRUCTION_FILES).optional(), dryRun: z.boolean().default(false) }),
  }),
  'learn.backlog': operation<Backlog & { hosts: HostName[] }>()({
    summary: "Measure the user's messages that no agent has read for rules yet, and name the hosts that could.",
    effect: 'read',
    doors: DOORS,
    input: () => z.strictObject(scopeFields()),
  }),
  'learn.next': operation<{ batch: Batch | null }>()({
    summary: "Get the next batch of the user's past messages, to find rules in.",
    effect: 'read',
    doors: DOORS,
    input: () => z.strictObject(scopeFields()),
  }),
  'learn.run': operation<{ result: Submitted | null }>()({
    summary: "Have an installed host read the next batch, which sends it to the host's provider.",
    effect: 'command',
    doors: USER_DOORS,
    input: () => z.strictObject({ ...scopeFields(), host: hostField() }),
  }),
  'learn.submit': operation<Submitted>()({
    summary: 'Hand in the rules and decisions that were found in a batch.',
    effect: 'write',
    doors: DOORS,
    input: () => z.strictObject({ batch: idField(), rules: z.array(finding()).max(200) }),
  }),
};
