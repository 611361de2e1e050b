import { z } from 'zod';
import { limitField, nameField, type Quotation, textField } from './insight-fields.ts';
import { DOORS, idField, operation, projectField, scopeFields, USER_DOORS } from './operation.ts';

/** One agent's use of what another had learned. It is verified when all three flags are true. */
export interface Reuse {
  id: string;
  /** `auto_claim` or `agent_report`. */
  source: string;
  sourceAgent: string;
  targetAgent: string;
  experienceId: string;
  /** What was reused; null when Mio does not have it. */
  memory: Quotation | null;
  reuse: boolean;
  behaviorChanged: boolean;
  outcomeImproved: boolean;
  confirmed: boolean;
  confirmedAt: string | null;
  confirmedBy: string | null;
  /** The turn, or the reported trace, that followed. */
  traceId: string | null;
  timestamp: string;
  project: string | null;
  notes: string | null;
}

interface Gate {
  key: 'hosts' | 'tasks' | 'verified_reuse' | 'measurable_improvement';
  label: string;
  current: number;
  required: number;
}

export interface Phase0Summary {
  status: 'not_started' | 'in_progress' | 'passed';
  passed: boolean;
  remaining: (Gate & { gap: number })[];
}

export interface Phase0Report {
  status: Phase0Summary['status'];
  criteria: (Gate & { passed: boolean })[];
  project: string | null;
  generatedAt: string;
  metrics: {
    memoryRecords: number;
    traceEvents: number;
    taskOutcomes: number;
    experienceReuseRecords: number;
    autoClaimedReuse: number;
    confirmedReuse: number;
    pendingAutoClaims: number;
    claimedReuse: number;
    behaviorChangedReuse: number;
    outcomeImprovedReuse: number;
    verifiedReuse: number;
    hostCount: number;
    activeHostCount: number;
    hosts: string[];
    crossAgentPairs: string[];
    outcomeByStatus: Record<'success' | 'failure' | 'error' | 'aborted' | 'retry' | 'other', number>;
    agentCoverage: {
      agent: string;
      memoryRecords: number;
      traceEvents: number;
      taskOutcomes: number;
      verifiedReuseAsTarget: number;
      lastActiveAt: string | null;
      lastActiveHoursAgo: number | null;
      active: boolean;
      dataSources: string[];
    }[];
  };
  /** With `format: markdown`. */
  format?: 'markdown';
  markdown?: string;
}

export const REUSE_STATUSES = ['pending', 'confirmed', 'verified', 'auto_claim', 'agent_report', 'all'] as const;
export type ReuseStatus = (typeof REUSE_STATUSES)[number];

export const experienceOperations = {
  'experience.reuse': operation<{ recorded: true; evidence: Reuse; phase0: Phase0Summary }>()({
    summary: "Report that one agent used another's memory, and whether it helped.",
    effect: 'write',
    doors: DOORS,
    input: () =>
      z.strictObject({
        sourceAgent: nameField(),
        targetAgent: nameField(),
        experienceId: idField(),
        reuse: z.boolean(),
        behaviorChanged: z.boolean(),
        outcomeImproved: z.boolean(),
        notes: textField().optional(),
        project: projectField(),
      }),
  }),
  'experience.confirm': operation<{ confirmed: true; evidence: Reuse; phase0: Phase0Summary }>()({
    summary: 'Confirm a reuse that Mio claimed. The memory then ranks higher in search.',
    effect: 'write',
    doors: DOORS,
    input: () =>
      z.strictObject({
        id: idField(),
        confirmedBy: nameField().optional(),
        outcomeImproved: z.boolean().optional(),
        notes: textField().optional(),
      }),
  }),
  'experience.dismiss': operation<{ id: string }>()({
    summary: 'Reject a record of reuse. It is no longer listed or counted.',
    effect: 'write',
    doors: USER_DOORS,
    input: () => z.strictObject({ id: idField() }),
  }),
  'experience.reopen': operation<{ id: string }>()({
    summary: 'Take back the rejection of a reuse, or else its confirmation.',
    effect: 'write',
    doors: USER_DOORS,
    input: () => z.strictObject({ id: idField() }),
  }),
  'experience.list': operation<{
    project: string | null;
    status: ReuseStatus;
    count: number;
    total: number;
    records: Reuse[];
  }>()({
    summary: 'List reuse between agents, newest first. "pending" awaits confirmation.',
    effect: 'read',
    doors: DOORS,
    input: () =>
      z.strictObject({
        status: z.enum(REUSE_STATUSES).default('all'),
        targetAgent: nameField().optional(),
        limit: limitField(20, 100),
        ...scopeFields(),
      }),
  }),
  'phase0.report': operation<Phase0Report>()({
    summary: 'Check four gates that show whether agents gain from shared memory.',
    effect: 'read',
    doors: DOORS,
    input: () => z.strictObject({ format: z.enum(['json', 'markdown']).default('json'), ...scopeFields() }),
  }),
};
