import type { HostTranscripts } from '../../agents/adapter/transcripts.ts';
import { findExecutable } from '../../agents/hosts/executables.ts';
import { UNKNOWN_FORMAT } from '../../agents/turns/recorder.ts';
import { syncKeptOut } from '../../base/kept-out/copy.ts';
import type { Progress } from '../../base/operations/handlers.ts';
import { redactMessage } from '../../base/redaction/message.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Env } from '../../base/system/machine.ts';
import { codeOf, reasonOf } from '../../contract/errors.ts';
import { HANDED_IN, hostLabel, type SourceName } from '../../contract/host-names.ts';
import { decoded, type Message, say, type Unworded, word } from '../../contract/message.ts';
import type { ObserveResult } from '../../contract/observer.ts';
import { hearNewTurns } from '../rules/hear.ts';
import { type Bookmark, bookmarkOf, type Checkpoint, dropBookmarks, fileBookmarks } from './cursors.ts';
import { isLocked } from './host-database.ts';
import { readMemories } from './host-memories.ts';
import type { LiveReadings } from './live-readings.ts';
import { filesIn, placesOf, type Source, sourceAt, transcriptsOf } from './places.ts';
import { type PlannedRead, ReadAhead } from './read-ahead.ts';
import { databaseVersion, readDatabase } from './read-database.ts';
import { CHUNK_BYTES, HALF_WRITTEN, readFile } from './read-file.ts';
import { mustReadAgain, type Rules, readRules } from './rules.ts';
import { Writer } from './writer.ts';

/** From this much unread text on, a second thread repays its start. */
const READ_AHEAD_BYTES = 32 * 1024 * 1024;
const LOCKED_RETRY_MS = 5000;
const MAX_REPORTED_WARNINGS = 50;
/** After this many, the other observer is left to finish. */
const MAX_ROUNDS = 20;

export interface Target {
  host: SourceName;
  path: string;
}

export interface PassOptions {
  /** Hosts to go through whole. */
  hosts?: readonly SourceName[];
  /** Single transcripts. */
  targets?: readonly Target[];
  env?: Env;
  rescan?: boolean;
  /** Set for the runtime's own passes, which end when observing is switched off. */
  inBackground?: boolean;
  live?: LiveReadings;
  signal?: AbortSignal;
  progress?(progress: Required<Progress>): void;
}

export interface PassResult extends Unworded<ObserveResult> {
  /** What to read again at that time, even if it does not change. */
  later: (Target & { at: number })[];
}

interface Work {
  source: Source;
  transcripts: HostTranscripts;
}

/** One reading of whatever is new, the most recent transcripts first. */
class Pass {
  readonly #mio: Mio;
  readonly #options: PassOptions;
  readonly #writer: Writer;
  readonly #later: PassResult['later'] = [];
  #buffer: Buffer | undefined;
  #ahead: ReadAhead | undefined;
  #rules: Rules;

  constructor(mio: Mio, options: PassOptions) {
    this.#mio = mio;
    this.#options = options;
    this.#rules = readRules(mio);
    this.#writer = new Writer(mio, (rules, { host }) => {
      this.#rules = rules;
      return this.#mayRead(host);
    });
  }

  async run(): Promise<PassResult> {
    const { result, contested, changed } = this.#writer;
    let work = await this.#findWork();

    for (let round = 0; work.length > 0 && round < MAX_ROUNDS; round++) {
      const rescan = round === 0 && this.#options.rescan === true;
      this.#ahead = this.#readAhead(work, rescan);
      await this.#readAll(work, rescan).finally(() => this.#ahead?.close());
      work = work.filter(({ source }) => contested.has(source));
      contested.clear();
    }
    await hearNewTurns(this.#mio, this.#options.signal);
    await this.#readMemories();
    return { ...result, files: changed.size, paused: this.#rules.paused, later: this.#later };
  }

  /** After the transcripts, from which the projects are known. */
  async #readMemories(): Promise<void> {
    const { hosts = [], env = this.#mio.machine.env } = this.#options;
    for (const host of hosts) {
      this.#rules = readRules(this.#mio);
      if (host === HANDED_IN || !this.#mayRead(host)) continue;
      await readMemories(this.#mio, host, env, (path, message) => this.#report({ host, path }, message));
    }
  }

  #mayRead(host: SourceName): boolean {
    const { paused, observing, excludedHosts } = this.#rules;
    return !paused && (observing || !this.#options.inBackground) && !excludedHosts.includes(host);
  }

  #isUpToDate({ source, transcripts }: Work, bookmark: Bookmark | undefined): boolean {
    const version = transcripts.kind === 'database' ? databaseVersion(source, this.#rules) : source.version;
    return bookmark?.version === version && !mustReadAgain(bookmark, this.#rules);
  }

  async #findWork(): Promise<Work[]> {
    const { store, machine } = this.#mio;
    const { hosts = [], targets = [], env = machine.env, rescan } = this.#options;
    const found: Work[] = [];
    const consider = ({ host, path }: Target, transcripts: HostTranscripts, known?: Map<string, Bookmark>) => {
      const source = sourceAt(host, transcripts.kind, path);
      if (!source || source.modifiedAt < this.#rules.oldest) return;
      const bookmark = known ? known.get(path) : bookmarkOf(store, source);
      if (rescan || !this.#isUpToDate({ source, transcripts }, bookmark)) found.push({ source, transcripts });
      else if (bookmark?.warning) this.#report(source, decoded(bookmark.warning));
    };
    for (const target of targets) if (this.#mayRead(target.host)) consider(target, await transcriptsOf(target.host));
    for (const host of hosts.filter((name) => this.#mayRead(name))) {
      const transcripts = await transcriptsOf(host);
      const known = fileBookmarks(store, host);
      const places = placesOf(this.#mio, host, transcripts, env);
      const unreadable = (path: string, error: unknown) =>
        this.#report({ host, path }, say('This folder could not be listed ({reason}).', { reason: reasonOf(error) }));
      const paths = new Set(places.flatMap((place) => [...filesIn(place, unreadable)]));
      if (host !== HANDED_IN && paths.size > 0 && 'queryArguments' in transcripts) findExecutable(this.#mio, host, env);
      for (const path of paths) consider({ host, path }, transcripts, known);
      dropBookmarks(
        store,
        host,
        [...known.keys()].filter((path) => !paths.has(path)),
      );
    }
    return found.sort((a, b) => b.source.modifiedAt - a.source.modifiedAt);
  }

  #plan(source: Source, rescan: boolean): PlannedRead {
    const bookmark = bookmarkOf(this.#mio.store, source);
    return { source, bookmark, fromStart: rescan || mustReadAgain(bookmark, this.#rules) };
  }

  #readAhead(work: Work[], rescan: boolean): ReadAhead | undefined {
    const { machine } = this.#mio;
    const reads = work.flatMap(({ source, transcripts }) =>
      transcripts.kind === 'files' ? [this.#plan(source, rescan)] : [],
    );
    const unread = reads.reduce(
      (bytes, { source, bookmark, fromStart }) => bytes + (bookmark && !fromStart ? 0 : source.size),
      0,
    );
    if (this.#options.live || unread < READ_AHEAD_BYTES) return undefined;
    return new ReadAhead(machine, { reads, rules: this.#rules, now: machine.now() });
  }

  async #readAll(work: Work[], rescan: boolean): Promise<void> {
    const { signal, progress } = this.#options;
    const total = work.reduce((bytes, { source }) => bytes + source.size, 0);
    let done = 0;
    for (const item of work) {
      const { source } = item;
      for await (const point of this.#mayRead(source.host) ? this.#checkpoints(item, rescan) : []) {
        for (const message of [point.notice, point.warning]) if (message) this.#report(source, message);
        if (point.notice && point.notice !== HALF_WRITTEN) this.#mio.log.info(`${source.path}: ${word(point.notice)}`);
        if (point.settlesAt) this.#later.push({ host: source.host, path: source.path, at: point.settlesAt });
        if (!(await this.#writer.add(point))) continue;
        signal?.throwIfAborted();
        progress?.({ message: `Reading ${hostLabel(source.host)}'s history`, done: done + point.bytesDone, total });
        if (!this.#mayRead(source.host) || this.#writer.contested.has(source)) break;
      }
      done += source.size;
    }
    await this.#writer.flush();
  }

  /** A transcript that cannot be read becomes a warning, and the others are read all the same. */
  async *#checkpoints(work: Work, rescan: boolean): AsyncGenerator<Checkpoint> {
    const { source, transcripts } = work;
    const { machine } = this.#mio;
    const read = { ...this.#plan(source, rescan), rules: this.#rules };
    if (!rescan && this.#isUpToDate(work, read.bookmark)) return;
    this.#buffer ??= Buffer.allocUnsafe(CHUNK_BYTES);
    const points =
      transcripts.kind === 'database'
        ? readDatabase(this.#mio, { ...read, transcripts, live: this.#options.live })
        : (this.#ahead?.checkpoints(source) ??
          readFile({ ...read, transcripts, now: machine.now(), buffer: this.#buffer, live: this.#options.live }));
    let from: Checkpoint['from'] = read.bookmark;
    try {
      for await (const point of points) {
        if (point.part === '') from = point.to;
        yield point;
      }
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return;
      if (!codeOf(error)) this.#mio.log.error(`Reading ${source.path} failed`, error);
      const { host, path, size } = source;
      if (isLocked(error) || codeOf(error) === 'EBUSY')
        this.#later.push({ host, path, at: machine.now() + LOCKED_RETRY_MS });
      const cause = redactMessage(reasonOf(error));
      const warning =
        codeOf(error) === 'SQLITE_ERROR'
          ? say('{problem} ({cause})', { problem: UNKNOWN_FORMAT, cause })
          : say('It could not be read ({cause}).', { cause });
      const to = { version: '', cursor: from?.cursor ?? null };
      yield { source, part: '', from, to, warning, isFromStart: false, turns: [], newLines: 0, bytesDone: size };
    }
  }

  #report({ host, path }: Target, message: Message): void {
    const { warnings } = this.#writer.result;
    const isKnown = warnings.some((warning) => warning.path === path && word(warning.message) === word(message));
    if (!isKnown && warnings.length < MAX_REPORTED_WARNINGS) warnings.push({ host, path, message });
  }
}

export function observe(mio: Mio, options: PassOptions): Promise<PassResult> {
  syncKeptOut(mio);
  return new Pass(mio, options).run();
}
