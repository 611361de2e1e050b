import { BRIEF_LINES } from '../../events/brief.ts';

/** A burst is over when nothing has been added for this long. */
const SETTLE_MS = 30;

/** The least time between two events, and the longest that a burst holds back the first. */
const WINDOW_MS = 2000;

/** While a flood lasts, the time between its events doubles up to this. */
const LONGEST_WINDOW_MS = 60_000;
const FLOOD_LINES = 50;

export interface Batch {
  count: number;
  /** The number of the first line. */
  line: number;
  /** The first few, redacted. */
  texts: string[];
}

/** Gathers lines into as few events as their timing allows. It keeps no timer: ask `dueAt`. */
export class Batcher {
  pending: Batch | undefined;
  #openedAt = 0;
  #addedAt = 0;
  #takenAt = Number.NEGATIVE_INFINITY;
  #window = WINDOW_MS;

  constructor(pending?: Batch) {
    this.pending = pending;
  }

  /** How many more texts the batch has use for. */
  get room(): number {
    return BRIEF_LINES - (this.pending?.texts.length ?? 0);
  }

  /** Undefined when nothing is pending. */
  get dueAt(): number | undefined {
    const settled = Math.min(this.#addedAt + SETTLE_MS, this.#openedAt + WINDOW_MS);
    return this.pending && Math.max(settled, this.#takenAt + this.#window);
  }

  add({ count, line, texts }: Batch, now: number): void {
    if (count === 0) return;
    if (!this.pending) this.#openedAt = now;
    this.#addedAt = now;
    const earlier = this.pending ?? { count: 0, line, texts: [] };
    this.pending = {
      ...earlier,
      count: earlier.count + count,
      texts: [...earlier.texts, ...texts.slice(0, this.room)],
    };
  }

  /** Call it once the pending batch has been recorded. */
  clear(now: number): void {
    const isFlood = (this.pending?.count ?? 0) >= FLOOD_LINES && now - this.#addedAt < WINDOW_MS;
    this.#window = isFlood ? Math.min(this.#window * 2, LONGEST_WINDOW_MS) : WINDOW_MS;
    this.#takenAt = now;
    this.pending = undefined;
  }
}
