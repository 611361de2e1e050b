/** Works through whatever has been added, one batch at a time, with a short rest between batches. */
export class Lane<Item> {
  readonly #work: (items: Item[]) => Promise<void>;
  readonly #restMs: number;
  readonly #waiting = new Map<string, Item>();
  #timer: NodeJS.Timeout | undefined;
  #isBusy = false;
  #isClosed = false;

  /** `work` must not reject. */
  constructor(restMs: number, work: (items: Item[]) => Promise<void>) {
    this.#restMs = restMs;
    this.#work = work;
  }

  add(key: string, item: Item): void {
    this.#waiting.set(key, item);
    this.#schedule();
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
  }

  #schedule(): void {
    if (this.#isBusy || this.#isClosed || this.#waiting.size === 0) return;
    this.#isBusy = true;
    this.#timer = setTimeout(async () => {
      const items = [...this.#waiting.values()];
      this.#waiting.clear();
      await this.#work(items);
      this.#isBusy = false;
      this.#schedule();
    }, this.#restMs);
  }
}
