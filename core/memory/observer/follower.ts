import { setImmediate as breathe } from 'node:timers/promises';
import type { HostTranscripts, Place } from '../../agents/adapter/transcripts.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Disposer, Env } from '../../base/system/machine.ts';
import { statOf } from '../../base/system/stat.ts';
import { SOURCE_NAMES, type SourceName } from '../../contract/host-names.ts';
import type { BackfillProgress } from '../../contract/observer.ts';
import { Lane } from './lane.ts';
import type { PassOptions, Target } from './pass.ts';
import { filesIn, memoryPlaces, placesOf, sourceAt, transcriptsOf } from './places.ts';
import { ReaderProcess } from './reader-process.ts';
import { readRules } from './rules.ts';
import { watchPlace } from './watch-place.ts';

interface Timing {
  /** Gathers a burst of writes into one reading. */
  restMs: number;
  /** How soon a host that was not there is noticed, and on Linux a lost event for a recent file. */
  placesMs: number;
  /** File events get lost without a word, so all sizes and times are compared this often. */
  sweepMs: number;
  /** macOS and Windows may report a write only when the writer closes the file, so recent ones are polled there. */
  recentMs: number;
}

const USUAL_TIMING: Timing = { restMs: 100, placesMs: 5000, sweepMs: 300_000, recentMs: 700 };
/** After a failed reading, on a full disk say. The wait doubles while the failures last. */
const RETRY_MS = { first: 1000, longest: 60_000 };
const RECENT = { files: 16, forMs: 3_600_000 };

export interface FollowerOptions extends Pick<PassOptions, 'inBackground'> {
  onProgress(progress: BackfillProgress | null): void;
  timing?: Partial<Timing>;
}

interface Watched {
  host: SourceName;
  place: Place;
  kind: HostTranscripts['kind'];
  /** The host's own memory, whose files are read together. */
  isMemory: boolean;
  close: Disposer;
  /** Sums up its files as of the last sweep. */
  fingerprint?: number;
}

/** Notices what hosts write and has it read. History and live turns take separate lanes, so neither waits. */
export class Follower {
  readonly #mio: Mio;
  readonly #options: FollowerOptions;
  readonly #reader: ReaderProcess;
  readonly #history: Lane<SourceName>;
  readonly #live: Lane<Target>;
  readonly #watched = new Map<string, Watched>();
  readonly #recent = new Map<string, { watched: Watched; version: string; modifiedAt: number }>();
  readonly #reminders = new Map<string, NodeJS.Timeout>();
  readonly #timers: NodeJS.Timeout[];
  #retry: NodeJS.Timeout | undefined;
  #retryMs = RETRY_MS.first;
  #isClosed = false;

  constructor(mio: Mio, options: FollowerOptions) {
    const { restMs, placesMs, sweepMs, recentMs } = { ...USUAL_TIMING, ...options.timing };
    this.#mio = mio;
    this.#options = options;
    this.#reader = new ReaderProcess(mio.machine);
    this.#live = new Lane(restMs, (targets) => this.#read({ targets }));
    this.#history = new Lane(restMs, async (hosts) => {
      await this.#read({ hosts }, options.onProgress);
      options.onProgress(null);
    });
    this.#timers = [setInterval(() => this.findPlaces(), placesMs), setInterval(() => this.sweep(), sweepMs)];
    this.#timers.push(setInterval(() => this.#pollRecent(), mio.machine.platform === 'linux' ? placesMs : recentMs));
    this.findPlaces();
  }

  /** Watches the places that have appeared, and lets go of those that are gone or switched off. */
  async findPlaces(env: Env = this.#mio.machine.env): Promise<void> {
    try {
      const all = await Promise.all(
        SOURCE_NAMES.map(async (host) => ({ host, transcripts: await transcriptsOf(host) })),
      );
      if (this.#isClosed) return;
      const { excludedHosts } = readRules(this.#mio);
      const gone = new Map(this.#watched);
      for (const { host, transcripts } of all.filter(({ host }) => !excludedHosts.includes(host))) {
        const memories = memoryPlaces(this.#mio, host, env);
        for (const place of [...placesOf(this.#mio, host, transcripts, env), ...memories]) {
          const root = statOf(place.root);
          if (!root) continue;
          // A folder that was deleted and made again needs a new watch.
          const key = `${host} ${place.root} ${place.files} ${root.ino} ${root.birthtimeMs}`;
          gone.delete(key);
          if (!this.#watched.has(key))
            this.#watched.set(key, this.#watch(host, place, transcripts.kind, memories.includes(place)));
        }
      }
      for (const key of gone.keys()) this.#watched.delete(key);
      await Promise.all([...gone.values()].map(({ close }) => close()));
    } catch (error) {
      this.#mio.log.error("Looking for hosts' transcripts failed", error);
    }
  }

  /** Has every host read whose files differ from the last sweep, or with `all` every one. Opens none of them. */
  async sweep(all = false): Promise<void> {
    for (const watched of [...this.#watched.values()]) await this.#sweepPlace(watched, all);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const timer of [...this.#timers, ...this.#reminders.values(), this.#retry]) clearTimeout(timer);
    this.#live.close();
    this.#history.close();
    await Promise.all([this.#reader.stop(), ...[...this.#watched.values()].map(({ close }) => close())]);
  }

  #watch(host: SourceName, place: Place, kind: Watched['kind'], isMemory: boolean): Watched {
    let hasFailed = false;
    const watched: Watched = {
      host,
      place,
      kind,
      isMemory,
      close: watchPlace(place, {
        changed: (path) => {
          if (isMemory) this.#history.add(host, host);
          else {
            this.#noteRecent(watched, path);
            this.#live.add(path, { host, path });
          }
        },
        ready: () => this.#sweepPlace(watched, false),
        failed: (error) => {
          if (!hasFailed)
            this.#mio.log.error(`Watching ${place.root} failed, so changes there are noticed late`, error);
          hasFailed = true;
        },
      }),
    };
    return watched;
  }

  async #sweepPlace(watched: Watched, always: boolean): Promise<void> {
    let fingerprint = 0;
    let count = 0;
    for (const path of filesIn(watched.place)) {
      const source = sourceAt(watched.host, watched.kind, path);
      if (source) fingerprint = (fingerprint + source.size + source.modifiedAt + path.length) % 2 ** 50;
      if (source && !watched.isMemory && !this.#recent.has(path)) this.#noteRecent(watched, path, source);
      if (++count % 500 === 0) await breathe();
    }
    if (always || fingerprint !== (watched.fingerprint ?? 0)) this.#history.add(watched.host, watched.host);
    watched.fingerprint = fingerprint;
  }

  #noteRecent(watched: Watched, path: string, source = sourceAt(watched.host, watched.kind, path)): void {
    this.#recent.delete(path);
    if (!source || this.#mio.machine.now() - source.modifiedAt > RECENT.forMs) return;
    this.#recent.set(path, { watched, version: source.version, modifiedAt: source.modifiedAt });
    if (this.#recent.size <= RECENT.files) return;
    const [oldest] = [...this.#recent].sort(([, a], [, b]) => a.modifiedAt - b.modifiedAt);
    if (oldest) this.#recent.delete(oldest[0]);
  }

  #pollRecent(): void {
    for (const [path, { watched, version }] of [...this.#recent]) {
      const source = sourceAt(watched.host, watched.kind, path);
      if (source && source.version !== version) this.#live.add(path, { host: watched.host, path });
      this.#noteRecent(watched, path, source);
    }
  }

  async #read(
    request: Pick<PassOptions, 'hosts' | 'targets'>,
    onProgress?: FollowerOptions['onProgress'],
  ): Promise<void> {
    try {
      // Of a database's several reminders the earliest is set last, and stays.
      const { later } = await this.#reader.read({ ...request, inBackground: this.#options.inBackground }, onProgress);
      this.#retryMs = RETRY_MS.first;
      for (const { at, ...target } of this.#isClosed ? [] : later.sort((a, b) => b.at - a.at)) {
        const remind = () => {
          this.#reminders.delete(target.path);
          this.#live.add(target.path, target);
        };
        clearTimeout(this.#reminders.get(target.path));
        this.#reminders.set(target.path, setTimeout(remind, at - this.#mio.machine.now()));
      }
    } catch (error) {
      if (this.#isClosed) return;
      this.#mio.log.error('Reading transcripts failed, and will be tried again', error);
      this.#retry ??= setTimeout(() => {
        this.#retry = undefined;
        this.#retryMs = Math.min(2 * this.#retryMs, RETRY_MS.longest);
        void this.sweep(true);
      }, this.#retryMs);
    }
  }
}
