// The memory and policy tools of mio-agent-runtime, with its arguments and result fields.
import { z } from 'zod';
import { limitField, nameField, textField } from './insight-fields.ts';
import type { RecordType } from './memory.ts';
import { DOORS, idField, operation, projectField, scopeFields } from './operation.ts';
import type { PolicyWarning, Risk } from './recall.ts';

/** An imported note also has whatever other fields it came with. */
export interface OldMemory {
  id: string;
  type: RecordType;
  timestamp: string;
  kind: string;
  content: string;
  tags: string[];
  project: string | null;
  scope: 'project' | 'global';
  /** `<host>-observer` for what was read from a transcript. */
  source: string;
  score?: number;
  evidence?: { reuseCount: number; confirmedCount: number } | null;
}

export interface OldPolicy {
  action: string;
  project: string | null;
  total: number;
  failures: number;
  /** The share that failed. */
  risk: number | null;
  riskLevel: Risk;
  outcomeCounts: Record<string, number>;
  failureExamples: {
    trace_id: string;
    event_type: string;
    outcome: string | null;
    timestamp: string;
    agent: string | null;
    summary: string;
  }[];
  suggestion: string;
  guidance: {
    level: 'none' | 'advisory' | 'actionable';
    rationale: string;
    saferAlternatives: { memoryId: string | null; reuseCount: number; content: string }[];
    verificationSteps: string[];
    avoid: string[];
    hardGate: false;
  };
  related_memories: OldMemory[];
  warnings: PolicyWarning[];
}

const ids = () => z.array(idField()).min(1).max(10_000);
const tags = () => z.array(nameField()).max(100).default([]);
const kind = () => z.string().trim().min(1).max(100).optional();

export const oldToolOperations = {
  'legacy.record': operation<OldMemory & { duplicate: boolean; redacted?: true }>()({
    summary: 'Keep a note, as memory_record does.',
    effect: 'write',
    doors: DOORS,
    input: () =>
      z.strictObject({
        content: textField(),
        kind: kind(),
        tags: tags(),
        scope: z.enum(['project', 'global']).default('project'),
        source: nameField().optional(),
        project: projectField(),
      }),
  }),
  'legacy.query': operation<{
    query: string;
    project: string | null;
    scope: 'project' | 'global' | 'all';
    layers: { project: number; global: number };
    kind: string | null;
    tags: string[];
    count: number;
    results: OldMemory[];
  }>()({
    summary: 'Search notes, turns and fixes, as memory_query does.',
    effect: 'read',
    doors: DOORS,
    input: () =>
      z.strictObject({
        query: textField(),
        limit: limitField(5, 20),
        kind: kind(),
        tags: tags(),
        scope: z.enum(['project', 'global', 'all']).default('project'),
        ...scopeFields(),
      }),
  }),
  'legacy.archive': operation<{
    project: string | null;
    restored: boolean;
    archived: string[];
    archivedCount: number;
    notFound: string[];
  }>()({
    summary: 'Archive notes, which takes them out of search, or restore them.',
    effect: 'write',
    doors: DOORS,
    input: () =>
      z.strictObject({
        ids: ids(),
        restore: z.boolean().default(false),
        reason: textField().optional(),
        project: projectField(),
      }),
  }),
  'legacy.migrate': operation<{
    project: string | null;
    scope: 'project' | 'global';
    updated: string[];
    updatedCount: number;
    unchanged: string[];
    notFound: string[];
  }>()({
    summary: 'Make notes global, or move them to a project.',
    effect: 'write',
    doors: DOORS,
    input: () =>
      z.strictObject({
        ids: ids(),
        scope: z.enum(['project', 'global']),
        reason: textField().optional(),
        project: projectField(),
      }),
  }),
  'legacy.policy': operation<OldPolicy>()({
    summary: 'Check the risk of an action, as policy_check does, counting reported events too.',
    effect: 'read',
    doors: DOORS,
    input: () => z.strictObject({ action: textField(), ...scopeFields() }),
  }),
};
