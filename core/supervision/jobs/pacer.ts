import { firstUnreadLine, removeReader } from './output/reader.ts';
import { listSegments } from './output/segments.ts';

const MOST_UNREAD_SEGMENTS = 8;

/** Long enough for a reader to find its way to the next runtime. */
const ABSENT_MS = 10_000;

/** Holds a job while the reader of its output is far behind. */
export class Pacer {
  readonly #folder: string;
  readonly #hold: () => Promise<() => void>;
  #release: (() => void) | undefined;
  #hasReader: boolean;
  #waiters = 0;
  #waitedAt = performance.now();

  constructor(folder: string, hold: () => Promise<() => void>) {
    this.#folder = folder;
    this.#hold = hold;
    this.#hasReader = Number.isFinite(firstUnreadLine(folder));
  }

  /** A reader proves that it lives by waiting for the job, since its pid may be that of a sandbox. */
  async whileWaiting(waiting: Promise<void>): Promise<void> {
    this.#waiters++;
    await waiting;
    this.#waiters--;
    this.#waitedAt = performance.now();
  }

  /** Says whether the job is held. One that may not be is let go. */
  async pace(mayHold: boolean): Promise<boolean> {
    if (!this.#hasReader) return false;
    if (this.#waiters === 0 && performance.now() - this.#waitedAt > ABSENT_MS) this.dispose();
    if (mayHold && this.#isBehind()) this.#release ??= await this.#hold();
    else this.letGo();
    return this.#release !== undefined;
  }

  letGo(): void {
    this.#release?.();
    this.#release = undefined;
  }

  dispose(): void {
    this.letGo();
    this.#hasReader = false;
    removeReader(this.#folder);
  }

  #isBehind(): boolean {
    const unread = firstUnreadLine(this.#folder);
    return listSegments(this.#folder).filter((first) => first > unread).length > MOST_UNREAD_SEGMENTS;
  }
}
