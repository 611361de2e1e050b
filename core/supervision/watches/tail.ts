import { hash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { type FileHandle, open, readdir, readlink, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, parse } from 'node:path';
import { realFolder } from '../../base/projects/locate.ts';
import { isLockedFile } from '../../base/store/locked-files.ts';
import { decoderFor } from '../../base/system/decode.ts';
import type { Machine } from '../../base/system/machine.ts';
import { type Access, refusalOf, withRotated } from './access.ts';

const CHUNK_BYTES = 1 << 20;
const FINGERPRINT_BYTES = 256;
const MAX_ROTATED_CANDIDATES = 100;

/** A carriage return ends a line too, since progress bars print nothing else. */
type LineEnds = [Buffer, Buffer];
const NARROW_LINE_ENDS: LineEnds = [Buffer.of(0x0a), Buffer.of(0x0d)];
const LINE_ENDS: Record<string, LineEnds> = {
  'utf-16le': [Buffer.of(0x0a, 0), Buffer.of(0x0d, 0)],
  'utf-16be': [Buffer.of(0, 0x0a), Buffer.of(0, 0x0d)],
};

/** How far a file has been read, and enough to tell whether it is still the same file. */
export interface Cursor {
  inode: number;
  modifiedAt: number;
  size: number;
  /** The end of the last whole line. */
  offset: number;
  /** Of the bytes at both ends of what was read. A recreated file often gets its old inode back. */
  fingerprint: string;
  /** The file was seen to go. */
  vanished?: boolean;
}

export interface Chunk {
  text: string;
  /** The offset after the last whole line. */
  offset: number;
  /** The text is a last line that has no line ending yet. */
  unfinished: boolean;
}

export interface LogSource {
  machine: Machine;
  path: string;
  access: Access | undefined;
}

/** The real path of an open file. Only Linux says so itself; elsewhere the path is followed once more. */
async function whereIs(handle: FileHandle, openedAs: string): Promise<string> {
  const told = await readlink(`/proc/self/fd/${handle.fd}`).catch(() => undefined);
  return told?.replace(/ \(deleted\)$/, '') ?? realpath(openedAs).catch(() => openedAs);
}

/** An open log, as large as it was when it was opened. */
export class LogFile {
  readonly stats: Stats;
  readonly #handle: FileHandle;

  private constructor(handle: FileHandle, stats: Stats) {
    this.#handle = handle;
    this.stats = stats;
  }

  /** Throws unless `access` covers the file that the path leads to at this moment. */
  static async with<Result>(
    { machine, path, access }: LogSource,
    work: (file: LogFile) => Promise<Result>,
  ): Promise<Result> {
    function check(realPath: string, links?: number): void {
      const refusal = refusalOf(machine, access, realPath, links);
      if (refusal) throw new Error(`it ${refusal}, and needs the user's approval. Start the watch again to ask`);
    }
    // Opening a named pipe would block until somebody writes to it.
    if (!(await stat(path)).isFile()) throw new Error('it is not a regular file');
    // Some drives on Windows have no real paths.
    const realPath = await realpath(path).catch(() => path);
    if (isLockedFile(realPath)) throw new Error("it is one of Mio's databases");
    check(realPath);
    const handle = await open(realPath, 'r');
    try {
      const stats = await handle.stat();
      // A link may have been put in the way since the first check.
      if (access) check(await whereIs(handle, realPath), stats.nlink);
      return await work(new LogFile(handle, stats));
    } finally {
      await handle.close();
    }
  }

  async cursorAt(offset: number): Promise<Cursor> {
    const length = Math.min(offset, FINGERPRINT_BYTES);
    const ends = [await this.#read(0, length), await this.#read(offset - length, length)];
    const fingerprint = hash('sha256', Buffer.concat(ends)).slice(0, 16);
    return { inode: this.stats.ino, modifiedAt: this.stats.mtimeMs, size: this.stats.size, offset, fingerprint };
  }

  /** Whether the file still begins with what was read up to the cursor. */
  async continues({ offset, fingerprint }: Cursor): Promise<boolean> {
    return this.stats.size >= offset && (await this.cursorAt(offset)).fingerprint === fingerprint;
  }

  /** The text from `offset` to the end, in pieces that end with a line. A line over a megabyte is split. */
  async *chunks(offset: number, end = this.stats.size): AsyncGenerator<Chunk> {
    // Windows PowerShell redirects output as UTF-16.
    const decoder = decoderFor(await this.#read(0, 3));
    const lineEnds = LINE_ENDS[decoder.encoding] ?? NARROW_LINE_ENDS;
    for (let at = offset - (offset % lineEnds[0].length); at < end; ) {
      const bytes = await this.#read(at, Math.min(CHUNK_BYTES, end - at));
      const length = wholeLines(bytes, lineEnds) || (bytes.length === CHUNK_BYTES ? CHUNK_BYTES : 0);
      if (length === 0) return yield { text: decoder.decode(bytes), offset: at, unfinished: true };
      at += length;
      yield { text: decoder.decode(bytes.subarray(0, length), { stream: true }), offset: at, unfinished: false };
    }
  }

  /** The text of about the last `bytes` before `end`, beginning with a whole line where there is one. */
  async ending(bytes: number, end = this.stats.size): Promise<string> {
    const start = Math.max(0, end - bytes);
    let text = '';
    for await (const chunk of this.chunks(start, end)) text += chunk.text;
    return (start > 0 && text.slice(text.search(/[\r\n]/) + 1)) || text;
  }

  async #read(position: number, length: number): Promise<Buffer> {
    const { buffer, bytesRead } = await this.#handle.read(Buffer.allocUnsafe(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  }
}

/** How many bytes make whole lines. */
function wholeLines(bytes: Buffer, lineEnds: LineEnds): number {
  const after = (ending: Buffer) => {
    let at = bytes.lastIndexOf(ending);
    // Halves of two wide characters can look like a line's end.
    while (at > 0 && at % ending.length !== 0) at = bytes.lastIndexOf(ending, at - 1);
    return at === -1 ? 0 : at + ending.length;
  };
  return Math.max(...lineEnds.map(after));
}

/** Where a log went when it was renamed or copied aside, if that is beside it under a like name. */
export async function findRotated(log: LogSource, cursor: Cursor): Promise<LogSource | undefined> {
  const { path } = log;
  const folder = dirname(path);
  const names = await readdir(folder).catch(() => []);
  const alike = names.filter((name) => name !== basename(path) && name.startsWith(parse(path).name));
  const likeliestFirst = alike.sort((a, b) => a.length - b.length || b.localeCompare(a));
  for (const name of likeliestFirst.slice(0, MAX_ROTATED_CANDIDATES)) {
    const candidate = {
      ...log,
      path: join(folder, name),
      access: withRotated(log.access, join(realFolder(folder), name)),
    };
    const isIt = await LogFile.with(candidate, async (file) => {
      // An earlier run's log can begin with the same few lines, and must not be taken for a copy.
      const couldBe = file.stats.ino === cursor.inode || (cursor.offset > 0 && file.stats.mtimeMs >= cursor.modifiedAt);
      return couldBe && (await file.continues(cursor));
    }).catch(() => false);
    if (isIt) return candidate;
  }
  return undefined;
}
