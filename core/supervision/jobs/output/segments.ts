import { closeSync, constants, openSync, readdirSync, readFileSync, rmSync, truncateSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../../../contract/errors.ts';
import { firstUnreadLine } from './reader.ts';

export const NEWLINE = 0x0a;

/** Ends a line that the job did not end. No reader of lines shows its escape code, and a reader of bytes leaves it out. */
export const ADDED_NEWLINE = '\x1b_mio\x1b\\\n';

const SEGMENT_BYTES = 768 << 10;
const KEPT_SEGMENTS = 32;

/** Output that never ends a line is broken here, so that it is capped like any other. */
const LONGEST_SEGMENT_BYTES = 2 << 20;

/** The end of a log. */
export interface LogPosition {
  lines: number;
  /** The number of the last segment's first line. */
  segment: number;
  bytes: number;
}

export const EMPTY_LOG: LogPosition = { lines: 0, segment: 1, bytes: 0 };

/** A log is a run of files, each named for its first line, so any line is found by reading one of them. */
export function segmentPath(folder: string, firstLine: number): string {
  return join(folder, `${`${firstLine}`.padStart(12, '0')}.log`);
}

function unlessMissing<Value>(read: () => Value, otherwise: Value): Value {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return otherwise;
    throw error;
  }
}

export function listSegments(folder: string): number[] {
  return unlessMissing(() => readdirSync(folder), [])
    .filter((name) => /^\d+\.log$/.test(name))
    .map((name) => Number.parseInt(name, 10))
    .sort((a, b) => a - b);
}

/** Empty when the cap has just removed it. */
export function readSegment(folder: string, firstLine: number): Buffer {
  return unlessMissing(() => readFileSync(segmentPath(folder, firstLine)), Buffer.alloc(0));
}

/** Four bytes at a time, since a call to `indexOf` for each line would be most of a flood's cost. */
export function countLines(bytes: Buffer): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const wholeWords = bytes.length - (bytes.length % 4);
  let count = 0;
  for (let at = 0; at < wholeWords; at += 4) {
    const word = view.getInt32(at, true) ^ 0x0a0a0a0a;
    // Leaves the top bit of each byte that was a newline, and then adds those bits up.
    const newlines = ~(((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word | 0x7f7f7f7f);
    count += Math.imul(newlines >>> 7, 0x01010101) >>> 24;
  }
  for (let at = wholeWords; at < bytes.length; at++) if (bytes[at] === NEWLINE) count++;
  return count;
}

export class LogWriter {
  readonly #folder: string;
  readonly #segments: number[];
  position: LogPosition;

  /** Takes the log back to `position`. What a dead runtime wrote after it is read from the spool again. */
  constructor(folder: string, position: LogPosition) {
    this.#folder = folder;
    const all = listSegments(folder);
    for (const first of all) if (first > position.segment) rmSync(segmentPath(folder, first));
    this.#segments = all.filter((first) => first < position.segment);
    const isKept = all.includes(position.segment);
    if (isKept) truncateSync(segmentPath(folder, position.segment), position.bytes);
    this.position = isKept ? position : { lines: position.lines, segment: position.lines + 1, bytes: 0 };
  }

  get dropped(): number {
    return (this.#segments[0] ?? this.position.segment) - 1;
  }

  append(bytes: Buffer): void {
    const size = this.position.bytes + bytes.length;
    const boundary = size < SEGMENT_BYTES ? 0 : bytes.lastIndexOf(NEWLINE) + 1;
    this.#write(boundary > 0 ? bytes.subarray(0, boundary) : bytes);
    if (boundary === 0 && size < LONGEST_SEGMENT_BYTES) return;
    if (boundary === 0) this.#write(Buffer.from(ADDED_NEWLINE));
    const { lines, segment } = this.position;
    this.#segments.push(segment);
    this.position = { lines, segment: lines + 1, bytes: 0 };
    this.#write(bytes.subarray(boundary || bytes.length));
    if (this.#segments.length > KEPT_SEGMENTS) this.#dropOldest();
  }

  #dropOldest(): void {
    const unread = firstUnreadLine(this.#folder);
    const finished = this.#segments.filter((first) => first <= unread).length - 1;
    for (const first of this.#segments.splice(0, Math.min(finished, this.#segments.length - KEPT_SEGMENTS))) {
      rmSync(segmentPath(this.#folder, first), { force: true });
    }
  }

  #write(bytes: Buffer): void {
    const { lines, segment, bytes: size } = this.position;
    const file = openSync(segmentPath(this.#folder, segment), constants.O_WRONLY | constants.O_CREAT, 0o600);
    try {
      for (let done = 0; done < bytes.length; ) done += writeSync(file, bytes, done, bytes.length - done, size + done);
    } finally {
      closeSync(file);
    }
    this.position = { lines: lines + countLines(bytes), segment, bytes: size + bytes.length };
  }
}
