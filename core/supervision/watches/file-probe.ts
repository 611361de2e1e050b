import { type FSWatcher, lstatSync, type Stats, watch as watchFolder } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import type { Mio } from '../../base/store/mio.ts';
import type { Machine } from '../../base/system/machine.ts';
import { codeOf, reasonOf } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import type { Access } from './access.ts';
import { keepOutput, OUTPUT_BYTES, splitLines } from './output.ts';
import { type Judged, judgeText, outcomeOf } from './patterns.ts';
import type { Observation, Probe } from './probe.ts';
import { type ReadOn, Rotation, readCopiesOfEmpty, wasRenamed } from './rotation.ts';
import type { Progress, WatchRow } from './rows.ts';
import type { Spec } from './spec.ts';
import { StallDetector } from './stalls.ts';
import { type Chunk, type Cursor, LogFile, type LogSource } from './tail.ts';

/** The system's notices can be lost without a sign, and a network drive sends none, so files are polled as well. */
const POLL_MS = { active: 250, unwatched: 1000, quiet: 5000 };
const ACTIVE_FOR_MS = 10_000;

/** A last line without its ending may be half written, so it is judged only once the file has been still this long. */
const SETTLE_MS = 500;
const STALL_CHARACTERS = 16 << 10;

const isMissing = (error: unknown) => codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';
const stampOf = ({ ino, size, mtimeMs, ctimeMs }: Stats) => `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
const isFinal = (judged: Judged | undefined) => judged && !('matched' in judged && judged.matched === 'ok');

/**
 * A run that prints the same as the last one changes only the time. So does `touch`, but that sets the access time too.
 * An append also sets the time before the size, so this holds only if the file then stays as it is.
 */
function looksRewritten({ size, stats }: LogFile, { cursor, skipped }: Progress): boolean {
  if (!skipped || size !== cursor?.size) return false;
  return stats.mtimeMs > cursor.modifiedAt && stats.atimeMs < stats.mtimeMs;
}

/** A new run's file can begin with the same text as the old one. One that holds all of it and more is a copy. */
async function isSameLog(source: LogSource, file: LogFile, cursor: Cursor): Promise<boolean> {
  if (!(await file.continues(cursor))) return false;
  if (file.stats.mtimeMs === cursor.modifiedAt) return true;
  if (cursor.vanished) return false;
  if (file.stats.ino === cursor.inode) return true;
  return cursor.offset > 0 && file.size > cursor.size && !(await wasRenamed(source, cursor));
}

/** Where a new watch begins. What is already in the file belongs to an earlier run, and gives no verdict. */
export async function skipExisting(
  machine: Machine,
  spec: Spec & { path: string },
  access: Access | undefined,
): Promise<{ progress?: Progress; oldMatch?: string | undefined }> {
  return LogFile.with({ machine, path: spec.path, access }, async (file) => {
    const { size } = file;
    let open: Chunk | undefined;
    for await (const chunk of file.chunks(Math.max(0, size - OUTPUT_BYTES))) if (chunk.unfinished) open = chunk;
    // A line that is still being written counts as new, unless it would match as it stands.
    const from = open && !(await judgeText(machine, spec, open.text)) ? open.offset : size;
    const progress: Progress = { cursor: await file.cursorAt(from), skipped: size };
    const judged = await judgeText(machine, spec, await file.ending(OUTPUT_BYTES));
    return { progress, oldMatch: judged && 'matched' in judged ? judged.line : undefined };
  }).catch(() => ({}));
}

export class FileProbe implements Probe {
  readonly #mio: Mio;
  readonly #spec: Spec;
  readonly #path: string;
  readonly #nudge: () => void;
  readonly #rotation = new Rotation();
  #stalls: StallDetector | undefined;
  #watcher: FSWatcher | undefined;
  #stamp: string | undefined;
  #changedAt = 0;
  #activeAt = Number.NEGATIVE_INFINITY;
  #unsettled = false;
  #mayBeRewritten = false;
  #shortSince: number | undefined;

  constructor(mio: Mio, spec: Spec, path: string, nudge: () => void) {
    this.#mio = mio;
    this.#spec = spec;
    this.#path = path;
    this.#nudge = nudge;
  }

  async look(watch: WatchRow, signal: AbortSignal): Promise<Observation> {
    if (!this.#watcher && !signal.aborted) this.#listen();
    try {
      const stats = await stat(this.#path);
      const now = this.#mio.machine.now();
      const changed = stampOf(stats) !== this.#stamp;
      if (changed) this.#changedAt = now;
      const settled = this.#unsettled && Math.abs(now - this.#changedAt) >= SETTLE_MS;
      const late = await this.#judgeElsewhere(watch, signal, (read) =>
        this.#rotation.readLateLines(this.#source(watch), stats.size > 0, read),
      );
      const isDue = changed || settled || late;
      const seen = isDue ? await this.#read(watch, settled ? stampOf(stats) : undefined, signal, late) : {};
      return { ...seen, stall: this.#stalls?.stall(now) };
    } catch (error) {
      this.#stamp = undefined;
      this.#unsettled = false;
      if (isMissing(error)) return this.#lookWithoutFile(watch, signal);
      const detail = say('The file cannot be read: {reason}.', { reason: reasonOf(error) });
      return { trouble: { health: 'blind', detail, alarming: true } };
    }
  }

  nextLookAt(_: WatchRow, now: number): number {
    const isActive = this.#unsettled || now - this.#activeAt < ACTIVE_FOR_MS;
    // macOS and Windows may tell a folder's watcher of appends only once the writer closes the file.
    const hearsAppends =
      this.#watcher !== undefined && this.#mio.machine.platform === 'linux' && !this.#rotation.isFollowing;
    const period = POLL_MS[isActive ? 'active' : hearsAppends ? 'quiet' : 'unwatched'];
    // All files are polled on the same beat, so that the process wakes once for them.
    return now + period - (now % period);
  }

  dispose(): void {
    this.#stopListening();
    this.#rotation.dispose();
  }

  #stopListening(): void {
    this.#watcher?.close();
    this.#watcher = undefined;
  }

  #source({ settings }: WatchRow): LogSource {
    return { machine: this.#mio.machine, path: this.#path, access: settings.access };
  }

  #listen(): void {
    const [folder, file] = [dirname(this.#path), basename(this.#path)];
    try {
      // A link's folder hears nothing of its target.
      if (lstatSync(this.#path, { throwIfNoEntry: false })?.isSymbolicLink()) return;
      this.#watcher = watchFolder(folder, { persistent: false }, (_, name) => {
        // The folder itself was removed or renamed, and a new one needs a new watcher.
        if (name === basename(folder)) this.#stopListening();
        else if (name !== null && name !== file) return;
        this.#nudge();
      }).on('error', () => this.#stopListening());
    } catch {
      // The folder is not there yet, or the system has no watchers left. Polling covers both.
    }
  }

  /**
   * A copy that is being written over the log is at first shorter, or not there. Reading it from its start would judge
   * the lines that the watch skipped, so it gets a moment to catch up.
   */
  #awaitsCopy({ cursor, skipped }: Progress, size: number): boolean {
    const now = this.#mio.machine.now();
    const isShort = skipped && cursor && !cursor.vanished && size < cursor.offset;
    this.#shortSince = isShort ? (this.#shortSince ?? now) : undefined;
    const awaits = Math.abs(now - (this.#shortSince ?? Number.NEGATIVE_INFINITY)) < SETTLE_MS;
    if (awaits) this.#activeAt = now;
    return awaits;
  }

  async #lookWithoutFile(watch: WatchRow, signal: AbortSignal): Promise<Observation> {
    const { cursor } = watch.progress;
    if (this.#awaitsCopy(watch.progress, 0)) return {};
    const source = this.#source(watch);
    const judged = await this.#judgeElsewhere(watch, signal, (read) =>
      cursor && !cursor.vanished
        ? this.#rotation.catchUp(source, cursor, undefined, read)
        : this.#rotation.readLateLines(source, false, read),
    );
    const detail = cursor || watch.lastActivityAt ? say('The file has gone.') : say('The file is not there yet.');
    if (judged) return outcomeOf(judged);
    // A drive that comes back brings the same file, so the cursor is kept.
    const progress = { cursor: cursor && { ...cursor, vanished: true } };
    return { trouble: { health: 'degraded', detail, alarming: false }, progress };
  }

  #read(watch: WatchRow, settledStamp: string | undefined, signal: AbortSignal, late?: Judged): Promise<Observation> {
    const source = this.#source(watch);
    return LogFile.with(source, async (file) => {
      const { cursor, skipped } = watch.progress;
      if (this.#awaitsCopy(watch.progress, file.size)) return late ? outcomeOf(late) : {};
      const stamp = stampOf(file.stats);
      const settled = settledStamp === stamp;
      if (stamp !== this.#stamp) this.#mayBeRewritten = looksRewritten(file, watch.progress);
      this.#unsettled = this.#mayBeRewritten && !settled;
      const rewritten = this.#mayBeRewritten && settled;
      const continues = cursor && !rewritten && (await isSameLog(source, file, cursor));
      const from = continues ? cursor.offset : 0;
      if (watch.settings.semanticMode !== 'off' && !this.#stalls) {
        this.#stalls = new StallDetector(watch.progress.stall);
        // The task may have stopped at a question before the watch began.
        this.#showToStalls(await file.ending(STALL_CHARACTERS, continues ? cursor.size : 0));
      }
      const rotated = await this.#judgeElsewhere(watch, signal, async (read) => {
        if (!cursor || cursor.vanished) return;
        if (!continues) await this.#rotation.catchUp(source, cursor, file.stats.ino, read);
        else if (cursor.offset === 0) await readCopiesOfEmpty(source, cursor, read);
      });
      await this.#rotation.hold(source, file.stats.ino);
      const { judged, offset } = await this.#scan(watch, file, { from, settled, before: rotated ?? late, signal });
      const active = file.size > (continues ? cursor.size : 0);
      if (active) this.#activeAt = this.#mio.machine.now();
      const moved = active || !continues || cursor.vanished;
      const progress = moved ? { cursor: await file.cursorAt(offset), skipped: continues ? skipped : 0 } : {};
      this.#stamp = stamp;
      return judged ? { active, ...outcomeOf(judged) } : { active, progress };
    });
  }

  #showToStalls(text: string): void {
    if (!this.#stalls) return;
    const lines = splitLines(text.slice(-STALL_CHARACTERS));
    this.#stalls.see(lines.slice(0, -1), lines.at(-1) ?? '', this.#mio.machine.now());
  }

  /** Judges the files that the log has been rotated to, as `walk` leads to them. */
  async #judgeElsewhere(
    watch: WatchRow,
    signal: AbortSignal,
    walk: (read: ReadOn) => Promise<void>,
  ): Promise<Judged | undefined> {
    let judged: Judged | undefined;
    await walk(async (file, from) => {
      const settled = Date.now() - file.stats.mtimeMs >= SETTLE_MS || !this.#rotation.isFollowing;
      const scanned = await this.#scan(watch, file, { from, settled, before: judged, signal });
      judged = scanned.judged;
      if (scanned.offset > from) this.#activeAt = this.#mio.machine.now();
      return scanned.offset;
    }).catch(() => {});
    return judged;
  }

  /** Reads on past an ok line to the end, since a fail line in the same burst beats it. */
  async #scan(
    watch: WatchRow,
    file: LogFile,
    options: { from: number; settled: boolean; before?: Judged | undefined; signal: AbortSignal },
  ): Promise<{ judged: Judged | undefined; offset: number }> {
    let [judged, offset] = [options.before, options.from];
    for await (const chunk of file.chunks(options.from)) {
      if (isFinal(judged) || options.signal.aborted) break;
      offset = chunk.offset;
      this.#showToStalls(chunk.text);
      if (chunk.unfinished && !options.settled) this.#unsettled = true;
      else {
        const patterns = judged ? { fail: this.#spec.fail } : this.#spec;
        judged = (await judgeText(this.#mio.machine, patterns, chunk.text)) ?? judged;
      }
    }
    if (judged && judged !== options.before) keepOutput(this.#mio, watch.id, await file.ending(OUTPUT_BYTES));
    return { judged, offset };
  }
}
