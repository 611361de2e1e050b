/** Types may be added in any release. */
export type EventType =
  | 'match'
  | 'output'
  | 'exit'
  | 'pattern-timeout'
  | 'succeeded'
  | 'failed'
  | 'deadline'
  | 'stalled'
  | 'degraded'
  | 'approval'
  | 'agent-waiting'
  | 'agent-finished'
  | 'warning';

export type EventSource = 'job' | 'watch' | 'approval' | 'session' | 'host' | 'loop' | 'goal' | 'store';

/** What an event's type adds, as flat facts: `exitCode`, `line`, `fix` and the like. */
export type EventData = Record<string, string | number | boolean | null>;

export interface MioEvent {
  /** Rises with every event, so it also serves as a cursor. */
  id: number;
  type: EventType;
  source: EventSource;
  sourceId: string;
  sourceName: string;
  /** Redacted, and may quote a process's output. */
  text: string;
  /** How many occurrences were batched into this event. */
  count: number;
  data: EventData;
  projectId: string | null;
  timestamp: string;
  /** Whether the user has seen it in the window's inbox. */
  read: boolean;
}

export const eventOperations = {};
