import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises';
import { exclusionGate } from '../../base/kept-out/gate.ts';
import type { Mio } from '../../base/store/mio.ts';
import { GIVE_WAY_MS, takeKnock } from '../../base/store/write-lock.ts';
import { readTombstones } from '../../base/tombstones/tombstones.ts';
import { encoded, type Unworded } from '../../contract/message.ts';
import type { ObserveResult } from '../../contract/observer.ts';
import { indexingTogether } from '../index/entries.ts';
import { saidTerms } from '../terms/text.ts';
import { amendTurn } from './amend-turn.ts';
import { bookmarkOf, type Checkpoint, isSamePosition, saveBookmark } from './cursors.ts';
import type { Source } from './places.ts';
import { type Rules, readRules } from './rules.ts';
import { storeTurn, type TurnContext } from './store-turn.ts';

/** Longer ones are cheaper, but whoever knocks has to wait for a longer commit. */
const TRANSACTION_MS = 60;
/** Fewer than other connections allow, so that emptying the write-ahead log falls to this one. */
const LOG_PAGES = 1000;
const MAX_WAITING = { turns: 300, checkpoints: 600, ms: 200 };

/** Stores checkpoints in batches. */
export class Writer {
  readonly result: Unworded<ObserveResult> = { files: 0, lines: 0, outcomes: 0, turns: 0, paused: false, warnings: [] };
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
  #freeUntil = 0;
  #dataVersion: number | undefined;

  constructor(mio: Mio, mayStore: (rules: Rules, source: Source) => boolean) {
    this.#mio = mio;
    this.#mayStore = mayStore;
    mio.store.db.pragma(`wal_autocheckpoint = ${LOG_PAGES}`);
  }

  /** Answers whether it stored anything. */
  async add(point: Checkpoint): Promise<boolean> {
    // Made here, they keep no other writer waiting.
    for (const turn of point.turns) turn.saidTerms ??= saidTerms(turn);
    this.#waiting.push(point);
    this.#waitingTurns += point.turns.length;
    const isDue =
      this.#waitingTurns >= MAX_WAITING.turns ||
      this.#waiting.length >= MAX_WAITING.checkpoints ||
      performance.now() - this.#flushedAt >= MAX_WAITING.ms;
    // What does not fit in one transaction waits for the next, so that none is needlessly small.
    if (isDue) await this.#storeOnce();
    return isDue;
  }

  async flush(): Promise<void> {
    while (this.#waiting.length > 0) await this.#storeOnce();
  }

  async #storeOnce(): Promise<void> {
    const rest = this.#freeUntil - performance.now();
    await (rest > 0 ? sleep(rest) : breathe());
    const { store } = this.#mio;
    const { restMs } = store.write([], () => indexingTogether(store, () => this.#storeSome()));
    this.#flushedAt = performance.now();
    this.#freeUntil = this.#flushedAt + restMs;
  }

  #storeSome(): { restMs: number } {
    const mio = this.#mio;
    const began = performance.now();
    const dataVersion = mio.store.get<{ data_version: number }>('PRAGMA data_version')?.data_version;
    // Another writer may have merged or forgotten a project.
    if (dataVersion !== this.#dataVersion) this.#folders.clear();
    this.#dataVersion = dataVersion;
    // Read inside the transaction, so that nothing is stored after a pause or a forgetting has been acknowledged.
    const rules = readRules(mio);
    const excludedUntil = exclusionGate(mio, rules);
    const context = { mio, rules, excludedUntil, tombstones: readTombstones(mio.machine), folders: this.#folders };
    for (let point = this.#waiting.shift(); point; point = this.#waiting.shift()) {
      this.#waitingTurns -= point.turns.length;
      if (this.#mayStore(context.rules, point.source)) this.#store(context, point);
      if (takeKnock(mio.store.db)) return { restMs: GIVE_WAY_MS };
      if (performance.now() - began >= TRANSACTION_MS) break;
    }
    return { restMs: 0 };
  }

  #store(context: TurnContext, point: Checkpoint): void {
    const { store, machine } = this.#mio;
    const { source, part } = point;
    const warning = point.warning && encoded(point.warning);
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
    for (const amendment of point.amendments ?? []) amendTurn(this.#mio, source.host, amendment);
    this.result.lines += point.newLines;
    if (point.newLines > 0) this.changed.add(source);
    store.write(!bookmark || warning !== bookmark.warning ? 'observer' : [], () =>
      saveBookmark(store, source, part, { ...point.to, warning, skippedBy, readAt: machine.now() }),
    );
  }
}
