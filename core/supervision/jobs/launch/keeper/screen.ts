import { EventEmitter, once } from 'node:events';
import { SerializeAddon } from '@xterm/addon-serialize';
import { Terminal } from '@xterm/headless';
import type { ScreenUpdate, TerminalSize } from '../../../../contract/terminals.ts';

const SCROLLBACK_LINES = 1000;

/** A viewer that is further behind than this gets the screen drawn anew. */
const RECENT_CHARACTERS = 256 << 10;

/** A viewer asks again at once, so one that has not for this long has gone. */
const VIEWER_GONE_MS = 500;

/** What a terminal shows, for whoever joins it. */
export class Screen {
  readonly #terminal: Terminal;
  readonly #serializer = new SerializeAddon();
  readonly #changes = new EventEmitter().setMaxListeners(0);
  #recent = '';
  #total = 0;
  #isLive = true;
  #viewers = 0;
  #viewedAt = Number.NEGATIVE_INFINITY;

  /** Programs ask their terminal where its cursor is, and wait. Without a viewer to `answer` them, this does. */
  constructor(size: TerminalSize, answer: (keys: string) => void) {
    this.#terminal = new Terminal({ ...size, scrollback: SCROLLBACK_LINES, allowProposedApi: true });
    this.#terminal.loadAddon(this.#serializer);
    this.#terminal.onData((keys) => {
      if (this.#viewers === 0 && performance.now() - this.#viewedAt > VIEWER_GONE_MS) answer(keys);
    });
  }

  write(text: string, onDrawn: () => void): void {
    this.#terminal.write(text, onDrawn);
    this.#total += text.length;
    this.#recent += text;
    if (this.#recent.length > 2 * RECENT_CHARACTERS) this.#recent = this.#recent.slice(-RECENT_CHARACTERS);
    this.#changes.emit('change');
  }

  resize({ cols, rows }: TerminalSize): void {
    this.#terminal.resize(cols, rows);
  }

  end(): void {
    this.#isLive = false;
    this.#changes.emit('change');
  }

  async view(since: number | undefined, waitSeconds: number): Promise<ScreenUpdate> {
    if (since === this.#total && this.#isLive) {
      this.#viewers++;
      const signal = AbortSignal.timeout(Math.ceil(waitSeconds * 1000));
      await once(this.#changes, 'change', { signal }).catch(() => {});
      this.#viewers--;
    }
    const next = this.#total;
    const live = this.#isLive;
    const missed = next - (since ?? Number.NEGATIVE_INFINITY);
    if (missed < 0 || missed > this.#recent.length) return { data: await this.#drawing(), isWhole: true, next, live };
    this.#viewedAt = performance.now();
    return { data: this.#recent.slice(this.#recent.length - missed), isWhole: false, next, live };
  }

  /** As it is once all that was written so far has been drawn. */
  #drawing(): Promise<string> {
    return new Promise((resolve) => this.#terminal.write('\0', () => resolve(this.#serializer.serialize())));
  }
}
