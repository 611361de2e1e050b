import type { Readable } from 'node:stream';

/** Enough of a line's two ends to hold a request's id. */
const END_BYTES = 512;

export interface LineReader {
  maxBytes(): number;
  onLine(text: string): void;
  /** Called at once when a line passes the limit. The rest of that line is skipped, never kept. */
  onOverflow?(): void;
  /** Called when such a line has ended. */
  onSkipped?(head: string, tail: string): void;
}

/** Splits a stream into lines, in bounded memory. It stops once a listener has destroyed the stream. */
export function readLines(stream: Readable, reader: LineReader): void {
  let pieces: Buffer[] = [];
  let size = 0;
  let head: string | undefined;

  function add(piece: Buffer): void {
    pieces.push(piece);
    size += piece.length;
    if (head === undefined && size > reader.maxBytes()) {
      head = Buffer.concat(pieces, END_BYTES).toString();
      reader.onOverflow?.();
    }
    if (head !== undefined) pieces = [Buffer.concat(pieces).subarray(-END_BYTES)];
  }

  function endLine(): void {
    const [text, skipped] = [Buffer.concat(pieces).toString(), head];
    pieces = [];
    size = 0;
    head = undefined;
    if (skipped === undefined) reader.onLine(text);
    else reader.onSkipped?.(skipped, text);
  }

  stream.on('data', (chunk: Buffer) => {
    for (let start = 0; start < chunk.length && !stream.destroyed; ) {
      const newline = chunk.indexOf(0x0a, start);
      add(chunk.subarray(start, newline < 0 ? undefined : newline));
      if (newline < 0) return;
      start = newline + 1;
      endLine();
    }
  });
}
