import { z } from 'zod';
import { limitField, nameField, type Quotation, textField } from './insight-fields.ts';
import { DOORS, operation, projectField, scopeFields } from './operation.ts';

export interface TaskRecord {
  /** Observed turns and reported outcomes, by how they ended. `successRate` is a percentage, and proves nothing. */
  total: number;
  success: number;
  failure: number;
  successRate: number;
  /** What checks proved. The sample is the turns that ran one; `passRate` is null until it is large enough. */
  verification: { passed: number; failed: number; stale: number; sampleSize: number; passRate: number | null };
  /** The same as a sentence. */
  evidence: string;
}

export interface AgentEntry {
  /** The registration's id, else `agentId`. */
  id: string;
  agentId: string;
  hostType: string;
  capabilities: string[];
  registered: boolean;
  registeredAt: string | null;
  lastSeenAt: string;
  sessionCount: number;
  taskCount: number;
  successCount: number;
  failureCount: number;
  project: string | null;
}

export interface AgentReport extends AgentEntry {
  taskOutcomes: TaskRecord;
  memories: number;
  experienceReuses: { total: number; verified: number };
  /** Seen in the last 24 hours. */
  active: boolean;
}

export interface RoutedMemory extends Quotation {
  tags: string[];
  project: string | null;
  scope: 'project' | 'global';
  evidence: { reuseCount: number; confirmedCount: number } | null;
}

/** `total` is the number of similar turns that ran a check, and `successRate` the percentage that passed. */
export interface AgentStanding {
  agent: string;
  total: number;
  passed: number;
  successRate: number;
}

export interface Route {
  task: string;
  project: string | null;
  scope: 'project' | 'global' | 'all';
  /** `agent` is null when there is not enough evidence. */
  recommendation: { agent: string | null; sampleSize: number; reason: string };
  agentHealth: { best: AgentStanding | null; degraded: AgentStanding[]; agents: AgentStanding[] };
  count: number;
  /** Matching memories whose reuse was verified. */
  routes: {
    experienceId: string;
    reuseCount: number;
    confirmed: boolean;
    sourceAgents: string[];
    targetAgents: string[];
    score: number;
    memory: RoutedMemory;
  }[];
  relatedMemories: RoutedMemory[];
  summary: { verifiedRoutes: number; relatedMemories: number; routingSignal: string | null; suggestion: string };
}

export const agentOperations = {
  'agent.register': operation<{
    id: string;
    agentId: string;
    /** False when it was registered already. */
    registered: boolean;
    sessionCount: number;
    hostType: string;
    capabilities: string[];
  }>()({
    summary: 'Register an agent and its capabilities. Observed agents appear without it.',
    effect: 'write',
    doors: DOORS,
    input: () =>
      z.strictObject({
        agentId: nameField(),
        hostType: nameField().optional(),
        capabilities: z.array(nameField()).max(100).default([]),
        project: projectField(),
      }),
  }),
  'agent.list': operation<{ count: number; agents: AgentEntry[] }>()({
    summary: 'List the agents that were observed, reported or registered.',
    effect: 'read',
    doors: DOORS,
    input: () => z.strictObject(scopeFields()),
  }),
  'agent.report': operation<{ project: string | null; count: number; reports: AgentReport[] }>()({
    summary: "Each agent's record: tasks, passing checks, notes and reuse.",
    effect: 'read',
    doors: DOORS,
    input: () => z.strictObject({ agentId: nameField().optional(), ...scopeFields() }),
  }),
  'task.route': operation<Route>()({
    summary: 'Name the agent with the best record on similar tasks, and the memories that bear on it.',
    effect: 'read',
    doors: DOORS,
    input: () =>
      z.strictObject({
        task: textField(),
        scope: z.enum(['project', 'global', 'all']).default('project'),
        limit: limitField(5, 10),
        ...scopeFields(),
      }),
  }),
};
