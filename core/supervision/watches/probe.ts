import type { EventData } from '../../contract/events.ts';
import type { Message, Unworded } from '../../contract/message.ts';
import type { Progress, Trouble, WatchRow } from './rows.ts';
import type { Stall } from './stalls.ts';

export interface Verdict {
  /** `unknown` is for a task that is over, though nobody can say how it went. */
  taskState: 'succeeded' | 'failed' | 'cancelled' | 'unknown';
  detail: Message;
  data?: Unworded<EventData>;
}

/** What one look found. Without `trouble`, the task is in plain view. */
export interface Observation {
  verdict?: Verdict | undefined;
  trouble?: Trouble | undefined;
  /** There is new output. */
  active?: boolean;
  /** Null ends a stall, and undefined leaves things as they were. */
  stall?: Stall | null | undefined;
  progress?: Progress;
}

/** One kind of watch's way of looking. It changes nothing in the store, and never looks twice at once. */
export interface Probe {
  look(watch: WatchRow, signal: AbortSignal): Promise<Observation>;
  /** Asked after each look. */
  nextLookAt(watch: WatchRow, now: number): number;
  dispose?(): void;
}
