import { z } from 'zod';
import type { CommandDecision } from './approvals.ts';
import type { Sentence } from './message.ts';
import { DOORS, idField, operation, scopeFields, USER_DOORS } from './operation.ts';

/** Types may be added in any release. */
export type EventType =
  | 'match'
  | 'output'
  | 'question'
  | 'exit'
  | 'pattern-timeout'
  | 'succeeded'
  | 'failed'
  | 'cancelled'
  | 'deadline'
  | 'expired'
  | 'reminder'
  | 'stalled'
  | 'degraded'
  | 'unhealthy'
  | 'approval'
  | 'agent-waiting'
  | 'agent-finished'
  | 'warning';

export type EventSource = 'job' | 'watch' | 'approval' | 'session' | 'host' | 'loop' | 'goal' | 'store';

/** What an event's type adds, as flat facts: `exitCode`, `line`, `fix` and the like. */
export interface EventData {
  [fact: string]: string | Sentence | number | boolean | null | string[] | undefined;
  /** The output that a job's event quotes, redacted, and how many further lines it stands for. */
  lines?: string[];
  omitted?: number;
  /** The lines begin with what failed. Otherwise they are the last of the output. */
  leadsWithCause?: boolean;
  /** What to do about it. With `fixId`, what fixed the same error before. */
  fix?: Sentence;
  fixId?: string;
  /** What became of a request for approval. */
  decision?: CommandDecision;
}

export interface MioEvent {
  /** Rises with every event, so it also serves as a cursor. */
  id: number;
  type: EventType;
  source: EventSource;
  sourceId: string;
  sourceName: Sentence;
  /** What happened. Empty where the event is only a job's output. */
  summary: Sentence;
  /** The summary, then the earlier fix and the lines of `data`. Redacted. */
  text: Sentence;
  /** How many occurrences were batched into this event. */
  count: number;
  data: EventData;
  /** The episode that this event opened or added to. */
  episodeId: string | null;
  projectId: string | null;
  /** The project's name. */
  project: string | null;
  timestamp: string;
  /** Whether the user has seen it in the window's inbox. */
  read: boolean;
}

export interface EventPage {
  /** Oldest first with `since`, else newest first. */
  events: MioEvent[];
  /** The `since` that gives what happens from here on. */
  next: number;
  /** Whether `limit` cut the page short. Without `since`, pass the last id as `before` for the next page. */
  more: boolean;
  /** In the whole scope, whatever the page and filters. */
  unread: number;
}

export interface Waited {
  events: MioEvent[];
  next: number;
  /** Whether `limit` left events out. */
  more: boolean;
  /** The job or watch is over and has no event after `next`, so waiting again is pointless. */
  ended: boolean;
  /** A job's status; a watch's verdict, or its lifecycle while it has none. */
  status: string;
}

export type EpisodeKind =
  'succeeded' | 'failed' | 'outcome-unknown' | 'deadline' | 'stalled' | 'degraded' | 'unhealthy';

export const EPISODE_STATES = ['open', 'acknowledged', 'snoozed', 'resolved', 'superseded'] as const;
export type EpisodeState = (typeof EPISODE_STATES)[number];

/** One thing that needs a decision. */
export interface Episode {
  id: string;
  kind: EpisodeKind;
  state: EpisodeState;
  source: EventSource;
  sourceId: string;
  sourceName: Sentence;
  /** These four are those of its latest event, reminders aside. */
  eventType: EventType;
  summary: Sentence;
  text: Sentence;
  data: EventData;
  /** The event that opened it, or reopened it after a snooze: the only one worth a wake. */
  eventId: number;
  /** What whoever answered it had to say. */
  note: string | null;
  projectId: string | null;
  project: string | null;
  openedAt: string;
  updatedAt: string;
  snoozedUntil: string | null;
}

const cursor = () => z.number().int().min(0);
const pageSize = () => z.number().int().min(1).max(10_000).default(100);
const answerFields = () => ({
  id: idField().describe("An episode's id, or a job's or watch's for all its unresolved episodes."),
  note: z.string().max(2000).optional(),
});

export const eventOperations = {
  'events.list': operation<EventPage>()({
    summary: 'List what happened to jobs, watches and sessions.',
    effect: 'read',
    doors: DOORS,
    input: () =>
      z.strictObject({
        ...scopeFields(),
        since: cursor().optional(),
        before: cursor().optional(),
        sourceId: idField().optional(),
        types: z.array(z.string().max(100)).max(100).optional(),
        unread: z.boolean().optional(),
        limit: pageSize(),
      }),
  }),
  'events.markRead': operation<{ marked: number; ids: number[]; unread: number }>()({
    summary: 'Mark events as read: those in `ids`, those up to `upTo`, or all.',
    effect: 'write',
    doors: USER_DOORS,
    input: () =>
      z.strictObject({ ...scopeFields(), ids: z.array(cursor()).max(10_000).optional(), upTo: cursor().optional() }),
  }),
  'events.markUnread': operation<{ marked: number }>()({
    summary: 'Mark events as unread again.',
    effect: 'write',
    doors: USER_DOORS,
    input: () => z.strictObject({ ids: z.array(cursor()) }),
  }),
  wait: operation<Waited>()({
    summary: "Wait for a job's or watch's next events.",
    effect: 'read',
    doors: DOORS,
    input: () =>
      z.strictObject({
        id: idField(),
        since: cursor().optional(),
        /** Without it the command line waits for good. Every other door waits 50 s at most. */
        timeoutSeconds: z.number().min(0).optional(),
        limit: pageSize(),
      }),
  }),
  'episodes.list': operation<{ episodes: Episode[] }>()({
    summary: 'List what needs a decision, newest first.',
    effect: 'read',
    doors: DOORS,
    input: () =>
      z.strictObject({
        ...scopeFields(),
        sourceId: idField().optional(),
        states: z.array(z.enum(EPISODE_STATES)).max(10).default(['open', 'acknowledged', 'snoozed']),
        limit: pageSize(),
      }),
  }),
  'episodes.acknowledge': operation<{ episodes: Episode[] }>()({
    summary: 'Say that an episode has been seen and is in hand.',
    effect: 'write',
    doors: DOORS,
    input: () => z.strictObject(answerFields()),
  }),
  'episodes.snooze': operation<{ episodes: Episode[] }>()({
    summary: 'Put an episode aside until a reminder.',
    effect: 'write',
    doors: DOORS,
    moment: { field: 'until', end: 'from' },
    input: () =>
      z.strictObject({
        ...answerFields(),
        until: z.string().min(1).max(100).default('30m').describe('A span such as 30m, or a date and time.'),
      }),
  }),
  'episodes.reopen': operation<{ episodes: Episode[] }>()({
    summary: 'Take back the answer to one episode.',
    effect: 'write',
    doors: USER_DOORS,
    inRuntime: true,
    input: () => z.strictObject({ id: idField() }),
  }),
  'episodes.resolve': operation<{ episodes: Episode[] }>()({
    summary: 'Say that an episode needs nothing more.',
    effect: 'write',
    doors: DOORS,
    input: () => z.strictObject(answerFields()),
  }),
};
