import { z } from 'zod';
import type { Reuse } from './insight-experience.ts';
import { limitField, nameField, textField } from './insight-fields.ts';
import { DOORS, operation, projectField } from './operation.ts';

/** An event in mio-agent-runtime's shape: reported by an agent, imported, or derived from a turn. */
export interface Trace {
  id: string;
  timestamp: string;
  trace_id: string;
  event_type: string;
  outcome: string | null;
  payload: unknown;
  agent: string | null;
  host: string | null;
  project: string | null;
}

export interface Subscription {
  id: string;
  agent: string;
  project: string;
  eventTypes: string[];
  topic: string | null;
  createdAt: string;
  updatedAt: string;
  expiresAt: string;
}

export interface Digest {
  project: string | null;
  agent: string;
  subscriptionCount: number;
  matchedSubscriptions: string[];
  count: number;
  events: Trace[];
}

const eventTypes = () => z.array(nameField().toLowerCase()).max(100).default([]);
const traceId = () => z.string().trim().min(1).max(1000);

export const traceOperations = {
  'traces.ingest': operation<{ recorded: true; event: Trace; autoClaims?: Reuse[] }>()({
    summary: 'Record an event that no transcript shows, such as a task_outcome or an error.',
    effect: 'write',
    doors: DOORS,
    input: () =>
      z.strictObject({
        trace_id: traceId(),
        event_type: nameField(),
        // Providers want a type with properties, so the usual form comes first and is the one that is listed.
        payload: z
          .union([z.looseObject({ message: z.string().optional() }), z.unknown()])
          .optional()
          .describe('Any JSON.'),
        outcome: nameField().optional(),
        agent: nameField().optional(),
        host: nameField().optional(),
        project: projectField(),
      }),
  }),
  'traces.subscribe': operation<{ subscribed: true; subscription: Subscription; project: string }>()({
    summary: "Subscribe to a project's events, for later digests.",
    effect: 'write',
    doors: DOORS,
    input: () =>
      z.strictObject({
        eventTypes: eventTypes().describe('Such as task_outcome or error. Default: all.'),
        topic: nameField().optional().describe('Text that the event must contain.'),
        ttlDays: z.number().positive().max(36_500).default(30),
        project: projectField(),
      }),
  }),
  'traces.digest': operation<Digest>()({
    summary: 'Take the events that your subscriptions have not yet delivered.',
    effect: 'write',
    doors: DOORS,
    input: () => z.strictObject({ eventTypes: eventTypes(), limit: limitField(20, 100), project: projectField() }),
  }),
  'task.recordOutcome': operation<{ recorded: true; event: Trace; agentUpdated: boolean; autoClaims?: Reuse[] }>()({
    summary: 'Report how a task ended. Needed only from agents that Mio does not observe.',
    effect: 'write',
    doors: DOORS,
    input: () =>
      z.strictObject({
        outcome: z.enum(['success', 'failure', 'aborted']),
        task: textField().optional(),
        summary: textField().optional(),
        verification: textField().optional(),
        agentId: nameField().optional(),
        traceId: traceId().optional(),
        project: projectField(),
      }),
  }),
};
