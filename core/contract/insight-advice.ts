import { z } from 'zod';
import type { TaskRecord } from './insight-agents.ts';
import { limitField, nameField, type Period, periodField, type Quotation, textField } from './insight-fields.ts';
import type { Sentence } from './message.ts';
import { DOORS, operation, projectField, scopeFields } from './operation.ts';

/** The facts of a suggestion, from which a page can word it in any language. Rates are percentages. */
export type Finding =
  | { kind: 'recurring-error'; values: { error: string; command: string; count: number; turnId: string } }
  | { kind: 'duplicates'; values: { groups: number; notes: number } }
  | { kind: 'silent-host'; values: { host: string } }
  | { kind: 'pending-reuse'; values: { count: number } }
  | {
      kind: 'routing';
      values: {
        best: string;
        bestRate: number;
        bestSample: number;
        worst: string;
        worstRate: number;
        worstSample: number;
      };
    }
  | { kind: 'unverified-edits'; values: { host: string; count: number; total: number } }
  | { kind: 'memory-quality'; values: { count: number; total: number } }
  | { kind: 'no-reuse'; values: { agents: number } }
  | { kind: 'idle-agent'; values: { agent: string; days: number } };

export type Suggestion = Finding & {
  id: string;
  category: string;
  priority: 'high' | 'medium' | 'low';
  description: string;
  nextAction: string;
  impact: string;
  basedOn: string;
};

export interface EvolutionReport {
  project: string | null;
  generatedAt: string;
  period: Period;
  ecosystem: {
    agents: number;
    totalTasks: number;
    successRate: number;
    totalMemories: number;
    totalReuses: number;
    verifiedReuses: number;
    pendingReuses: number;
  } & Pick<TaskRecord, 'verification' | 'evidence'>;
  agentPerformance: {
    agentId: string;
    tasks: TaskRecord;
    memories: number;
    verifiedReuses: number;
    registered: boolean;
    lastActive: string;
  }[];
  crossAgentPatterns: {
    type: 'reuse_path';
    from: string;
    to: string;
    total: number;
    verified: number;
    improved: number;
  }[];
  memoryHealth: {
    total: number;
    byKind: Record<string, number>;
    shortContent: number;
    missingKind: number;
    qualityScore: number;
  };
  suggestions: Suggestion[];
}

export const STRATEGIES = [
  'scamper',
  'analogy',
  'first-principles',
  'random-stimulus',
  'constraint-inversion',
] as const;
export type Strategy = (typeof STRATEGIES)[number];

/** A line of thought for an agent to develop. Mio runs no model. */
export interface Idea {
  id: string;
  timestamp: string;
  project: string | null;
  goal: string;
  /** A `Strategy`, unless the idea was imported. */
  strategy: string | null;
  title: Sentence;
  description: Sentence;
  context: string | null;
  constraints: string[];
  /** The decisions and problems that it builds on. */
  sources: Quotation[];
  provenance: { strategy: string | null; sourceIds: string[] };
}

export const adviceOperations = {
  'evolution.report': operation<EvolutionReport>()({
    summary: 'Report on all agents: tasks, checks, reuse between them, memory health and suggestions.',
    effect: 'read',
    doors: DOORS,
    input: () => z.strictObject({ period: periodField(), ...scopeFields() }),
  }),
  'evolution.suggest': operation<{
    project: string | null;
    count: number;
    suggestions: Suggestion[];
    /** The latest that mio-agent-runtime had saved, as it wrote them. */
    imported: Record<string, unknown>[];
  }>()({
    summary: 'Suggest things to do: recurring errors to fix, duplicates to merge, silent hosts to repair.',
    effect: 'read',
    doors: DOORS,
    input: () => z.strictObject({ period: periodField(), ...scopeFields() }),
  }),
  'idea.generate': operation<{ project: string; goal: string; count: number; ideas: Idea[] }>()({
    summary: 'Start ideas towards a goal from past decisions and problems, for you to develop. They are saved.',
    effect: 'write',
    doors: DOORS,
    input: () =>
      z.strictObject({
        goal: textField(),
        context: textField().optional(),
        constraints: z.array(textField()).max(100).default([]),
        numIdeas: limitField(5, 20),
        project: projectField(),
      }),
  }),
  'idea.list': operation<{ project: string | null; count: number; total: number; ideas: Idea[] }>()({
    summary: 'List saved ideas, newest first.',
    effect: 'read',
    doors: DOORS,
    input: () =>
      z.strictObject({
        goal: textField().optional().describe('Text that the goal must contain.'),
        strategy: nameField().optional(),
        period: periodField(),
        limit: limitField(20, 500),
        ...scopeFields(),
      }),
  }),
};
