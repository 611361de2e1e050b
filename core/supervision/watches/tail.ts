import { hash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { type FileHandle, open, readlink, realpath, stat } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { isLockedFile } from '../../base/store/locked-files.ts';
import { decoderFor } from '../../base/system/decode.ts';
import type { Machine } from '../../base/system/machine.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { type Access, refusalOf, withRotated } from './access.ts';

const CHUNK_BYTES = 1 << 20;
const FINGERPRINT_BYTES = 256;
const MAX_UNZIPPED_BYTES = 128 << 20;

/** No text ends with as many zeros, even in UTF-16. */
const PADDING = Buffer.alloc(4);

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
  /** By the system's clock, as files' times are. */
  readAt?: number;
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

/** Throws unless the source's access covers the file. */
function checkAccess({ machine, access }: LogSource, realPath: string, links?: number): void {
  const refusal = refusalOf(machine, access, realPath, links);
  if (refusal)
    throw new MioError(
      'io',
      say("it {refusal}, and needs the user's approval. Start the watch again to ask", { refusal }),
    );
}

/** A run of zeros is a hole, as a truncation leaves under a writer, and what follows it begins a line. */
export function withoutZeros(text: string): string {
  return text.includes('\0') ? text.replace(/\0+/g, (zeros) => (zeros.length > 1 ? '\n' : '')) : text;
}

/** An open log, as large as it was when it was opened. */
export class LogFile {
  readonly stats: Stats;
  /** Without the zeros at the end of a file whose room was claimed in advance. */
  size: number;
  readonly #handle: FileHandle;
  readonly #unzipped: Buffer | undefined;

  private constructor(handle: FileHandle, stats: Stats, unzipped?: Buffer) {
    this.#handle = handle;
    this.#unzipped = unzipped;
    this.stats = stats;
    this.size = unzipped?.length ?? stats.size;
  }

  static async #of(handle: FileHandle): Promise<LogFile> {
    const file = new LogFile(handle, await handle.stat());
    file.size = await file.#writtenSize();
    return file;
  }

  /** Throws unless the access covers the file that the path leads to at this moment. */
  static async open(source: LogSource): Promise<LogFile> {
    const { path, access } = source;
    // Opening a named pipe would block until somebody writes to it.
    if (!(await stat(path)).isFile()) throw new MioError('io', say('it is not a regular file'));
    // Some drives on Windows have no real paths.
    const realPath = await realpath(path).catch(() => path);
    if (isLockedFile(realPath)) throw new MioError('io', say("it is one of Mio's databases"));
    checkAccess(source, realPath);
    const handle = await open(realPath, 'r');
    try {
      const file = await LogFile.#of(handle);
      // A link may have been put in the way since the first check.
      if (access) checkAccess(source, await whereIs(handle, realPath), file.stats.nlink);
      return file;
    } catch (error) {
      await handle.close();
      throw error;
    }
  }

  static async with<Result>(source: LogSource, work: (file: LogFile) => Promise<Result>): Promise<Result> {
    const file = await LogFile.open(source);
    try {
      return await work(file);
    } finally {
      await file.close();
    }
  }

  close(): Promise<void> {
    return this.#handle.close().catch(() => {});
  }

  /** The same open file, as it is now. */
  again(): Promise<LogFile> {
    return LogFile.#of(this.#handle);
  }

  /** Whether the access that opened it covers the place where it has been moved. */
  async isStillAllowed({ machine, path, access }: LogSource): Promise<boolean> {
    const place = await whereIs(this.#handle, path);
    return !refusalOf(machine, withRotated(access, place), place, this.stats.nlink);
  }

  async unzipped(): Promise<LogFile> {
    const packed = await this.#read(0, Math.min(this.stats.size, MAX_UNZIPPED_BYTES));
    const bytes = await promisify(gunzip)(packed, { maxOutputLength: MAX_UNZIPPED_BYTES });
    return new LogFile(this.#handle, this.stats, bytes);
  }

  async cursorAt(offset: number): Promise<Cursor> {
    const length = Math.min(offset, FINGERPRINT_BYTES);
    const ends = [await this.#read(0, length), await this.#read(offset - length, length)];
    const fingerprint = hash('sha256', Buffer.concat(ends)).slice(0, 16);
    const { ino: inode, mtimeMs: modifiedAt } = this.stats;
    return { inode, modifiedAt, size: this.size, offset, fingerprint, readAt: Date.now() };
  }

  /** Whether the file still begins with what was read up to the cursor. */
  async continues({ offset, fingerprint }: Cursor): Promise<boolean> {
    return this.size >= offset && (await this.cursorAt(offset)).fingerprint === fingerprint;
  }

  /** The text from `offset` to the end, in pieces that end with a line. A line over a megabyte is split. */
  async *chunks(offset: number, end = this.size): AsyncGenerator<Chunk> {
    // Windows PowerShell redirects output as UTF-16.
    const decoder = decoderFor(await this.#read(0, 3));
    const lineEnds = LINE_ENDS[decoder.encoding] ?? NARROW_LINE_ENDS;
    for (let at = offset - (offset % lineEnds[0].length); at < end; ) {
      const bytes = await this.#read(at, Math.min(CHUNK_BYTES, end - at));
      const length = wholeLines(bytes, lineEnds) || (bytes.length === CHUNK_BYTES ? afterHole(bytes, lineEnds) : 0);
      if (length === 0) return yield { text: withoutZeros(decoder.decode(bytes)), offset: at, unfinished: true };
      at += length;
      const text = withoutZeros(decoder.decode(bytes.subarray(0, length), { stream: true }));
      yield { text, offset: at, unfinished: false };
    }
  }

  /** The text of about the last `bytes` before `end`, beginning with a whole line where there is one. */
  async ending(bytes: number, end = this.size): Promise<string> {
    const start = Math.max(0, end - bytes);
    let text = '';
    for await (const chunk of this.chunks(start, end)) text += chunk.text;
    return (start > 0 && text.slice(text.search(/[\r\n]/) + 1)) || text;
  }

  async #writtenSize(): Promise<number> {
    const { size } = this.stats;
    if (size < PADDING.length || !PADDING.equals(await this.#read(size - PADDING.length, PADDING.length))) return size;
    const zeros = Buffer.alloc(CHUNK_BYTES);
    for (let end = size; end > 0; end -= CHUNK_BYTES) {
      const start = Math.max(0, end - CHUNK_BYTES);
      const bytes = await this.#read(start, end - start);
      if (bytes.equals(zeros.subarray(0, bytes.length))) continue;
      const written = start + bytes.findLastIndex((byte) => byte !== 0) + 1;
      const isWide = decoderFor(await this.#read(0, 3)).encoding in LINE_ENDS;
      return isWide ? written + (written % 2) : written;
    }
    return 0;
  }

  async #read(position: number, length: number): Promise<Buffer> {
    if (this.#unzipped) return this.#unzipped.subarray(position, position + length);
    const { buffer, bytesRead } = await this.#handle.read(Buffer.allocUnsafe(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  }
}

/** Where to cut bytes that hold no line's end, so that a line which begins after a hole stays whole. */
function afterHole(bytes: Buffer, lineEnds: LineEnds): number {
  const at = lineEnds === NARROW_LINE_ENDS ? bytes.lastIndexOf(0) : -1;
  return at + 1 || bytes.length;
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
