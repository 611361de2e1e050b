import { type Fields, isOverfull, parseFields } from '../../agents/turns/fields.ts';
import { isEscaped, LongRecord } from './long-record.ts';

const NEWLINE = 0x0a;
const LONG_LINE_BYTES = 256 * 1024;

export interface Line {
  start: number;
  end: number;
  record: Fields | undefined;
  /** Why some or all of it could not be read. */
  fault?: 'damaged' | 'too long';
}

/** A crash can leave half a line, to which the next record is then appended. Finds where that record begins. */
function lastObjectStart(bytes: Buffer): number {
  let depth = 0;
  let inString = false;
  for (let at = bytes.length - 1; at > 0; at--) {
    const byte = bytes[at];
    if (byte === 0x22 && !isEscaped(bytes, at, 0)) inString = !inString;
    else if (!inString && byte === 0x7d) depth++;
    else if (!inString && byte === 0x7b && --depth === 0) return at;
  }
  return bytes.length;
}

function toLine(bytes: Buffer | undefined, start: number, end: number): Line {
  if (!bytes) return { start, end, record: undefined, fault: 'too long' };
  // Trimming also takes off a byte order mark.
  const json = bytes.toString().trim();
  const record = json ? parseFields(json) : undefined;
  if (record || !json) return { start, end, record };
  if (isOverfull(json)) return { start, end, record, fault: 'too long' };
  return { start, end, record: parseFields(bytes.toString('utf8', lastObjectStart(bytes))), fault: 'damaged' };
}

/** Splits at newline bytes, never at U+2028 as readline does, and decodes only whole lines. */
export class RecordSplitter {
  readonly #isOneDocument: boolean;
  #lineStart: number;
  #offset: number;
  #pieces: Buffer[] = [];
  #long: LongRecord | undefined;

  constructor(offset: number, isOneDocument: boolean) {
    this.#lineStart = offset;
    this.#offset = offset;
    this.#isOneDocument = isOneDocument;
  }

  /** The chunk's memory may be reused once this is through. */
  *push(chunk: Buffer): Generator<Line> {
    let from = 0;
    for (let at = this.#isOneDocument ? -1 : chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, from)) {
      const start = this.#lineStart;
      let bytes: Buffer | undefined = chunk.subarray(from, at);
      if (this.#offset > start || bytes.length > LONG_LINE_BYTES) {
        this.#hold(bytes);
        bytes = this.#held();
        this.#pieces = [];
        this.#long = undefined;
      } else this.#offset += bytes.length;
      this.#lineStart = ++this.#offset;
      from = at + 1;
      yield toLine(bytes, start, this.#offset);
    }
    if (from < chunk.length) this.#hold(chunk.subarray(from));
  }

  /** What follows the last newline: a whole record, or with a fault one that is still being written. */
  rest(): Line | undefined {
    return this.#offset > this.#lineStart ? toLine(this.#held(), this.#lineStart, this.#offset) : undefined;
  }

  #hold(piece: Buffer): void {
    this.#offset += piece.length;
    if (this.#offset - this.#lineStart <= LONG_LINE_BYTES) {
      this.#pieces.push(Buffer.from(piece));
      return;
    }
    this.#long ??= new LongRecord();
    for (const part of [...this.#pieces.splice(0), piece]) this.#long.add(part);
  }

  #held(): Buffer | undefined {
    return this.#long ? this.#long.bytes() : Buffer.concat(this.#pieces);
  }
}
