import { hash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { type FileHandle, open, readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, parse } from 'node:path';
import { isLockedFile } from '../../base/store/locked-files.ts';

const CHUNK_BYTES = 1 << 20;
const FINGERPRINT_BYTES = 256;
const MAX_ROTATED_CANDIDATES = 100;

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

/** An open log, as large as it was when it was opened. */
export class LogFile {
  readonly stats: Stats;
  readonly #handle: FileHandle;

  private constructor(handle: FileHandle, stats: Stats) {
    this.#handle = handle;
    this.stats = stats;
  }

  static async with<Result>(path: string, work: (file: LogFile) => Promise<Result>): Promise<Result> {
    // Opening a named pipe would block until somebody writes to it.
    if (!(await stat(path)).isFile()) throw new Error('it is not a regular file');
    // Some drives on Windows have no real paths.
    if (isLockedFile(await realpath(path).catch(() => path))) throw new Error("it is one of Mio's databases");
    const handle = await open(path, 'r');
    try {
      return await work(new LogFile(handle, await handle.stat()));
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
    const isWide = (await this.#read(0, 2)).equals(Buffer.of(0xff, 0xfe));
    const decoder = new TextDecoder(isWide ? 'utf-16le' : 'utf-8');
    for (let at = isWide ? offset - (offset % 2) : offset; at < end; ) {
      const bytes = await this.#read(at, Math.min(CHUNK_BYTES, end - at));
      const length = wholeLines(bytes, isWide) || (bytes.length === CHUNK_BYTES ? CHUNK_BYTES : 0);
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

/** How many bytes make whole lines. A carriage return ends one too, since progress bars print nothing else. */
function wholeLines(bytes: Buffer, isWide: boolean): number {
  if (!isWide) return Math.max(bytes.lastIndexOf(0x0a), bytes.lastIndexOf(0x0d)) + 1;
  const text = bytes.toString('utf16le');
  return (Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1) * 2;
}

/** Where a log went when it was renamed or copied aside, if that is beside it under a like name. */
export async function findRotated(path: string, cursor: Cursor): Promise<string | undefined> {
  const folder = dirname(path);
  const names = await readdir(folder).catch(() => []);
  const alike = names.filter((name) => name !== basename(path) && name.startsWith(parse(path).name));
  const likeliestFirst = alike.sort((a, b) => a.length - b.length || b.localeCompare(a));
  for (const name of likeliestFirst.slice(0, MAX_ROTATED_CANDIDATES)) {
    const isIt = await LogFile.with(join(folder, name), async (file) => {
      // An earlier run's log can begin with the same few lines, and must not be taken for a copy.
      const couldBe = file.stats.ino === cursor.inode || (cursor.offset > 0 && file.stats.mtimeMs >= cursor.modifiedAt);
      return couldBe && (await file.continues(cursor));
    }).catch(() => false);
    if (isIt) return join(folder, name);
  }
  return undefined;
}
