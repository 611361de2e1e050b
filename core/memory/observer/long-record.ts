const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const SPACE = 0x20;
/** Far more than Mio stores of any one text. */
const HEAD_BYTES = 128 * 1024;
const TAIL_BYTES = 32 * 1024;
export const MAX_RECORD_BYTES = 32 * 1024 * 1024;

/** Whether the byte at `at` follows an odd run of backslashes that begins no earlier than `from`. */
export function isEscaped(bytes: Buffer, at: number, from: number): boolean {
  let run = 0;
  while (at - run > from && bytes[at - run - 1] === BACKSLASH) run++;
  return run % 2 === 1;
}

/**
 * Gathers a JSON record that arrives in pieces, taking the middle out of each huge string. A line that carries a
 * 100 MB image thus costs little memory, and the prompt or result beside the image is still read.
 */
export class LongRecord {
  #kept = Buffer.allocUnsafe(2 * HEAD_BYTES);
  #length = 0;
  #isTooLong = false;
  /** Where the open string's contents begin in `#kept`. */
  #stringStart: number | undefined;
  #endsInEscape = false;
  /** The last bytes of an open string whose head is full. */
  #tail: Buffer | undefined;

  add(piece: Buffer): void {
    let from = 0;
    let searchFrom = this.#endsInEscape ? 1 : 0;
    if (piece.length === 0) return;
    while (!this.#isTooLong) {
      const quote = piece.indexOf(QUOTE, searchFrom);
      const end = quote < 0 ? piece.length : quote;
      const escaped = this.#stringStart !== undefined && isEscaped(piece, end, searchFrom);
      searchFrom = end + 1;
      if (quote >= 0 && escaped) continue;
      if (this.#stringStart === undefined) this.#keep(piece, from, end);
      else this.#addToString(piece.subarray(from, end), this.#stringStart);
      this.#endsInEscape = escaped;
      if (quote < 0) return;
      this.#joinTail();
      this.#keep(piece, quote, quote + 1);
      this.#stringStart = this.#stringStart === undefined ? this.#length : undefined;
      from = quote + 1;
    }
  }

  /** Undefined when even the shortened record is too long. */
  bytes(): Buffer | undefined {
    return this.#isTooLong ? undefined : this.#kept.subarray(0, this.#length);
  }

  #addToString(part: Buffer, stringStart: number): void {
    const room = this.#tail ? 0 : Math.min(part.length, stringStart + HEAD_BYTES - this.#length);
    this.#keep(part, 0, room);
    if (room === part.length) return;
    const rest = part.subarray(Math.max(room, part.length - TAIL_BYTES));
    this.#tail = Buffer.concat([this.#tail ?? Buffer.alloc(0), rest]).subarray(-TAIL_BYTES);
  }

  /** Neither cut may fall inside an escape such as `\u00e9`. */
  #joinTail(): void {
    const tail = this.#tail;
    const start = this.#stringStart;
    if (!tail || start === undefined || this.#isTooLong) return;
    this.#tail = undefined;
    const last = this.#kept.subarray(this.#length - 6, this.#length).lastIndexOf(BACKSLASH);
    const backslash = this.#length - 6 + last;
    if (last >= 0 && !isEscaped(this.#kept, backslash, start)) this.#length = backslash;
    const space = tail.indexOf(SPACE);
    if (space >= 0) this.#keep(tail, space, tail.length);
  }

  #keep(source: Buffer, from: number, to: number): void {
    const needed = this.#length + to - from;
    if (needed > MAX_RECORD_BYTES) this.#isTooLong = true;
    if (this.#isTooLong) return;
    if (needed > this.#kept.length) this.#kept = Buffer.concat([this.#kept], Math.min(2 * needed, MAX_RECORD_BYTES));
    this.#length += source.copy(this.#kept, this.#length, from, to);
  }
}
