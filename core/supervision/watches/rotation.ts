// The lines that a log took with it when it was renamed, copied aside, compressed or deleted.
import { readdir } from 'node:fs/promises';
import { basename, dirname, join, parse } from 'node:path';
import { realFolder } from '../../base/projects/locate.ts';
import { withRotated } from './access.ts';
import { type Cursor, LogFile, type LogSource } from './tail.ts';

const MAX_CANDIDATES = 100;

/** A writer goes on with the old file until it is told of the rotation, and several need not be told at once. */
const OVERLAP_MS = 5000;

/** A deleted file takes up room for as long as it is open. */
const DELETED_QUIET_MS = 60_000;

/** Judges a file from an offset, and returns how far it got. */
export type ReadOn = (file: LogFile, from: number) => Promise<number>;

interface Relative {
  source: LogSource;
  modifiedAt: number;
}

/** The same for `app.log.1` and `app.log.2.gz`. */
const seriesOf = ({ path }: LogSource) => basename(path).replace(/\.gz$/, '').replace(/\d+/g, '0');

/** The files beside the log that have a like name, the likeliest first. */
async function relativesOf(log: LogSource): Promise<LogSource[]> {
  const folder = dirname(log.path);
  const names = await readdir(folder).catch(() => []);
  return names
    .filter((name) => name !== basename(log.path))
    .filter((name) => name.startsWith(parse(log.path).name) || name.endsWith(basename(log.path)))
    .sort((a, b) => a.length - b.length || b.localeCompare(a))
    .slice(0, MAX_CANDIDATES)
    .map((name) => ({
      ...log,
      path: join(folder, name),
      access: withRotated(log.access, join(realFolder(folder), name)),
    }));
}

/** Oldest first. */
async function relativesThat(
  sources: LogSource[],
  fits: (file: LogFile, source: LogSource) => boolean | Promise<boolean>,
): Promise<Relative[]> {
  const found: Relative[] = [];
  for (const source of sources) {
    await LogFile.with(source, async (file) => {
      if (await fits(file, source)) found.push({ source, modifiedAt: file.stats.mtimeMs });
    }).catch(() => {});
  }
  return found.sort((a, b) => a.modifiedAt - b.modifiedAt);
}

const isZipped = ({ path }: LogSource) => path.endsWith('.gz');

const unpacked = (file: LogFile, source: LogSource) => (isZipped(source) ? file.unzipped() : file);

async function holdsWhatWasRead(file: LogFile, source: LogSource, cursor: Cursor): Promise<boolean> {
  // An earlier run's log can begin with the same few lines, and must not be taken for a copy.
  const couldBe = file.stats.ino === cursor.inode || (cursor.offset > 0 && file.stats.mtimeMs >= cursor.modifiedAt);
  return couldBe && (await unpacked(file, source)).continues(cursor);
}

/** A relative may go, or turn out damaged, at any moment. */
async function readRelative(source: LogSource, from: number, read: ReadOn): Promise<void> {
  await LogFile.with(source, async (file) => read(await unpacked(file, source), from)).catch(() => {});
}

/** Whether the file that was read now lies beside the log, which makes the log a new one whatever it holds. */
export async function wasRenamed(log: LogSource, cursor: Cursor): Promise<boolean> {
  return (await relativesThat(await relativesOf(log), (file) => file.stats.ino === cursor.inode)).length > 0;
}

/** An empty log has no text to know its copy by, so only a numbered one that was made since will do. */
export async function readCopiesOfEmpty(log: LogSource, { readAt = Infinity }: Cursor, read: ReadOn): Promise<void> {
  const isNumbered = ({ path }: LogSource) =>
    path.startsWith(log.path) && /^[._-][\d._-]+$/.test(path.slice(log.path.length));
  const isNew = ({ stats }: LogFile) => Math.min(stats.birthtimeMs, stats.mtimeMs) > readAt;
  for (const { source } of await relativesThat((await relativesOf(log)).filter(isNumbered), isNew)) {
    await readRelative(source, 0, read);
  }
}

/** Keeps the log open between looks, which follows it wherever it is moved. */
export class Rotation {
  #current: LogFile | undefined;
  #former: { file: LogFile; offset: number; grewAt: number; succeededAt?: number } | undefined;
  #isDisposed = false;

  /** Whether a file that was moved away may still be written to. */
  get isFollowing(): boolean {
    return this.#former !== undefined;
  }

  /** Call it with the inode that the log's path has now. */
  async hold(log: LogSource, inode: number): Promise<void> {
    // On Windows an open file stands in the way of whoever rotates it.
    if (log.machine.platform === 'win32' || this.#current?.stats.ino === inode) return;
    this.#current?.close();
    this.#current = await LogFile.open(log).catch(() => undefined);
    if (this.#isDisposed) this.dispose();
  }

  /** Reads what was written between the last look and the rotation. `inode` is that of the new log, if there is one. */
  async catchUp(log: LogSource, cursor: Cursor, inode: number | undefined, read: ReadOn): Promise<void> {
    const relatives = await relativesOf(log);
    const [rotated] = await relativesThat(relatives, (file, source) => holdsWhatWasRead(file, source, cursor));
    const moved = this.#current?.stats.ino === inode ? undefined : this.#current;
    if (moved && (await (await moved.again()).continues(cursor))) {
      this.#dropFormer();
      this.#former = { file: moved, offset: cursor.offset, grewAt: log.machine.now() };
      this.#current = undefined;
      await this.readLateLines(log, false, read);
    } else if (rotated) await readRelative(rotated.source, cursor.offset, read);
    if (!rotated) return;
    // The log may have been rotated more than once.
    const series = relatives.filter(
      (other) => other !== rotated.source && seriesOf(other) === seriesOf(rotated.source),
    );
    const isLater = async (file: LogFile, source: LogSource) =>
      // Compressing an older file can give it a new time.
      (isZipped(rotated.source) || !isZipped(source)) &&
      file.stats.ino !== inode &&
      file.stats.mtimeMs >= rotated.modifiedAt &&
      file.stats.mtimeMs > cursor.modifiedAt &&
      !(await holdsWhatWasRead(file, source, cursor));
    for (const { source } of await relativesThat(series, isLater)) await readRelative(source, 0, read);
  }

  /** Reads on in the file that was moved away, until its writer has plainly gone over to the new one. */
  async readLateLines(log: LogSource, hasSuccessor: boolean, read: ReadOn): Promise<void> {
    const former = this.#former;
    if (!former) return;
    const now = log.machine.now();
    const file = await former.file.again();
    if (!(await file.isStillAllowed(log))) return this.#dropFormer();
    const offset = await read(file, former.offset);
    if (offset > former.offset) Object.assign(former, { offset, grewAt: now });
    if (hasSuccessor) former.succeededAt ??= now;
    const isAbandoned = file.stats.nlink === 0 && now - former.grewAt > DELETED_QUIET_MS;
    if (isAbandoned || now - (former.succeededAt ?? now) > OVERLAP_MS) this.#dropFormer();
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#current?.close();
    this.#current = undefined;
    this.#dropFormer();
  }

  #dropFormer(): void {
    this.#former?.file.close();
    this.#former = undefined;
  }
}
