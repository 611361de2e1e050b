import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises';
import type { ObserveResult } from '../contract/observer.ts';
import { readTombstones } from '../data/tombstones.ts';
import type { Mio } from '../store/mio.ts';
import { bookmarkOf, type Checkpoint, isSamePosition, saveBookmark } from './cursors.ts';
import type { Source } from './places.ts';
import { type Rules, readRules } from './rules.ts';
import { storeTurn, type TurnContext } from './store-turn.ts';

/**
 * Large transactions are cheaper, but SQLite does not queue its writers: one that waits only tries again now and
 * then. So once another is seen, transactions become short and leave the database free for most of the time.
 */
const ALONE = { transactionMs: 100, restFactor: 0 };
const IN_COMPANY = { transactionMs: 4, restFactor: 3 };
const COMPANY_MEMORY_MS = 5000;
/** Long enough for a waiting writer's next try to fall into it. */
const LISTEN = { everyMs: 1000, forMs: 25 };
const MAX_WAITING = { turns: 400, checkpoints: 400, ms: 200 };

/** Stores checkpoints in batches. */
export class Writer {
  readonly result: ObserveResult = { files: 0, lines: 0, outcomes: 0, turns: 0, paused: false, warnings: [] };
  /** Sources whose position another observer moved first. */
  readonly contested = new Set<Source>();
  /** Sources that held something new. */
  readonly changed = new Set<Source>();
  readonly #mio: Mio;
  readonly #mayStore: (rules: Rules, source: Source) => boolean;
  readonly #folders: TurnContext['folders'] = new Map();
  #waiting: Checkpoint[] = [];
  #waitingTurns = 0;
  #flushedAt = performance.now();
  #listenedAt = performance.now();
  #dataVersion: number | undefined;
  #companySeenAt = Number.NEGATIVE_INFINITY;

  constructor(mio: Mio, mayStore: (rules: Rules, source: Source) => boolean) {
    this.#mio = mio;
    this.#mayStore = mayStore;
  }

  /** Answers whether it stored what was waiting. */
  async add(point: Checkpoint): Promise<boolean> {
    this.#waiting.push(point);
    this.#waitingTurns += point.turns.length;
    const isDue =
      this.#waitingTurns >= MAX_WAITING.turns ||
      this.#waiting.length >= MAX_WAITING.checkpoints ||
      performance.now() - this.#flushedAt >= MAX_WAITING.ms;
    if (isDue) await this.flush();
    return isDue;
  }

  async flush(): Promise<void> {
    while (this.#waiting.length > 0) {
      const { began, restFactor } = this.#mio.store.write([], () => this.#storeSome());
      const now = performance.now();
      if (restFactor > 0) await sleep(Math.min((now - began) * restFactor, 100));
      else if (now - this.#listenedAt < LISTEN.everyMs) await breathe();
      else this.#listenedAt = await sleep(LISTEN.forMs, now);
    }
    this.#waitingTurns = 0;
    this.#flushedAt = performance.now();
  }

  #storeSome(): { began: number; restFactor: number } {
    const mio = this.#mio;
    const began = performance.now();
    const dataVersion = mio.store.get<{ data_version: number }>('PRAGMA data_version')?.data_version;
    if (dataVersion !== (this.#dataVersion ?? dataVersion)) {
      this.#companySeenAt = began;
      // The other writer may have merged or forgotten a project.
      this.#folders.clear();
    }
    this.#dataVersion = dataVersion;
    const { transactionMs, restFactor } = began - this.#companySeenAt < COMPANY_MEMORY_MS ? IN_COMPANY : ALONE;
    // Read inside the transaction, so that nothing is stored after a pause or a forgetting has been acknowledged.
    const context = { mio, rules: readRules(mio), tombstones: readTombstones(mio.machine), folders: this.#folders };
    for (let point = this.#waiting.shift(); point; point = this.#waiting.shift()) {
      if (this.#mayStore(context.rules, point.source)) this.#store(context, point);
      if (performance.now() - began >= transactionMs) break;
    }
    return { began, restFactor };
  }

  #store(context: TurnContext, point: Checkpoint): void {
    const { store, machine } = this.#mio;
    const { source, part, warning } = point;
    const bookmark = bookmarkOf(store, source, part);
    if (!isSamePosition(bookmark, point.from)) {
      this.contested.add(source);
      return;
    }
    let skippedBy = point.isFromStart ? null : (bookmark?.skippedBy ?? null);
    for (const turn of point.turns) {
      const fate = storeTurn(context, turn, point);
      if (fate === 'filtered') skippedBy ??= context.rules.filterId;
      if (fate !== 'stored') continue;
      this.changed.add(source);
      this.result.turns++;
      if (turn.outcome !== 'unfinished') this.result.outcomes++;
    }
    this.result.lines += point.newLines;
    if (point.newLines > 0) this.changed.add(source);
    store.write(!bookmark || warning !== bookmark.warning ? 'observer' : [], () =>
      saveBookmark(store, source, part, { ...point.to, warning, skippedBy, readAt: machine.now() }),
    );
  }
}
