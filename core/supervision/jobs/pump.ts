import { type FSWatcher, watch } from 'node:fs';
import { DAY_MS } from '../../base/system/time.ts';

/** While a job is printing it is polled, since one wake-up for each of its writes would cost far more. */
const ACTIVE_POLL_MS = 10;

/** For when the system has no more file watches to give. */
const UNWATCHED_POLL_MS = 250;

/** A timer of over 24 days would fire at once. */
const LONGEST_TIMER_MS = DAY_MS;

export interface Look {
  /** Whether there was new output. */
  moved: boolean;
  /** When to look again even if no file changes. */
  dueIn: number;
}

/** Calls `look` whenever one of the files changes or a time it named comes. A quiet job costs nothing. */
export class Pump {
  readonly #paths: string[];
  readonly #look: () => Promise<Look>;
  #watchers: FSWatcher[] = [];
  #timer: NodeJS.Timeout | undefined;
  #isLooking = false;
  #isPoked = false;
  #isDisposed = false;

  /** `look` must not reject. */
  constructor(paths: string[], look: () => Promise<Look>) {
    this.#paths = paths;
    this.#look = look;
  }

  poke(): void {
    this.#isPoked = true;
    if (!this.#isLooking) void this.#run();
  }

  dispose(): void {
    this.#isDisposed = true;
    clearTimeout(this.#timer);
    this.#unwatch();
  }

  async #run(): Promise<void> {
    this.#isLooking = true;
    while (this.#isPoked && !this.#isDisposed) {
      clearTimeout(this.#timer);
      this.#isPoked = false;
      const { moved, dueIn } = await this.#look();
      if (this.#isDisposed) break;
      let delay = Math.min(dueIn, LONGEST_TIMER_MS);
      if (moved) {
        this.#unwatch();
        this.#isPoked = false;
        delay = ACTIVE_POLL_MS;
      } else if (this.#watchers.length === 0) {
        // One more look covers what was written before the watch began.
        if (this.#watch()) this.#isPoked = true;
        else delay = Math.min(delay, UNWATCHED_POLL_MS);
      }
      this.#timer = setTimeout(() => this.poke(), Math.max(1, Math.ceil(delay)));
    }
    this.#isLooking = false;
  }

  #watch(): boolean {
    try {
      // Files, not their folder: macOS tells a folder's watcher of appends only when the writer closes the file.
      for (const path of this.#paths)
        this.#watchers.push(watch(path, () => this.poke()).on('error', () => this.#unwatch()));
      return true;
    } catch {
      this.#unwatch();
      return false;
    }
  }

  #unwatch(): void {
    for (const watcher of this.#watchers.splice(0)) watcher.close();
  }
}
