import { type ObservedTurn, TurnDraft, type TurnStart } from './draft.ts';
import { timeOf } from './fields.ts';

export const UNKNOWN_FORMAT = 'Its format is not one that this version of Mio knows, so turns may be missing.';

/** Where a host marks no end of a turn, this much quiet after an answer does. */
const QUIET_MS = 15_000;
/** A turn with no answer may only be waiting for a slow command, so it is given longer. */
const ABANDONED_MS = 15 * 60_000;

const UNANSWERED_TO_WARN = 3;

/** Collects the turns of one transcript, in order. */
export class TurnRecorder {
  /** Where in the transcript the record being read lies. */
  position: number;
  /** The position of the record that began the open turn. */
  openedAt: number;
  /** Turns that begin before this position are not kept. */
  hiddenBefore = 0;
  warning: string | null = null;
  #time: number;
  #open: TurnDraft | undefined;
  #closed: ObservedTurn[] = [];
  #replies = 0;
  #unanswered = 0;

  /** `time` serves until a record gives its own. */
  constructor(position: number, time: number) {
    this.position = position;
    this.openedAt = position;
    this.#time = time;
  }

  get open(): TurnDraft | undefined {
    return this.#open;
  }

  get closedCount(): number {
    return this.#closed.length;
  }

  /** Replies with no prompt, or several prompts with no reply, mean that the host has changed how it writes them. */
  get isOneSided(): boolean {
    return this.#replies > 0 ? !this.#open : this.#unanswered >= UNANSWERED_TO_WARN;
  }

  /** Sets the time of the record being read. */
  at(time: unknown): void {
    this.#time = timeOf(time) ?? this.#time;
  }

  begin(start: TurnStart): TurnDraft {
    const last = this.openTurn(true);
    if (last[0]?.outcome === 'unfinished') this.#unanswered++;
    this.#closed.push(...last);
    this.openedAt = this.position;
    this.#open = new TurnDraft(start, () => this.#time);
    return this.#open;
  }

  /** The turn that a model's reply belongs to. */
  replying(): TurnDraft | undefined {
    this.#replies++;
    return this.#open;
  }

  /** When the open turn will be over if nothing more is written. Undefined when it already is. */
  settlesAt(lastWrittenAt: number, now: number): number | undefined {
    const turn = this.#open;
    if (!turn || turn.hasEnded) return undefined;
    const time = Math.min(lastWrittenAt, turn.lastActiveAt) + (turn.seemsDone ? QUIET_MS : ABANDONED_MS);
    return time > now ? time : undefined;
  }

  /** The open turn as it stands, if it is one to keep. `isOver` says that nothing more will be added. */
  openTurn(isOver: boolean): ObservedTurn[] {
    const turn = this.openedAt < this.hiddenBefore ? undefined : this.#open?.toTurn(isOver);
    return turn ? [turn] : [];
  }

  takeClosed(): ObservedTurn[] {
    return this.#closed.splice(0);
  }
}
