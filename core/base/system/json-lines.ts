// Reads JSON Lines as any editor or shell may have saved them, so that one damaged line costs only itself.

import { closeSync, openSync, readSync } from 'node:fs';
import { codeOf, MioError } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';
import { decoderFor, decodeText } from './decode.ts';
import { isObject } from './objects.ts';

const READ_BYTES = 256 * 1024;
const MAX_LINE_BYTES = 32 * 2 ** 20;

export interface Line {
  number: number;
  /** UTF-8, unchecked. Cut off soon after the limit. */
  bytes: Buffer;
}

/** UTF-8 passes unchecked, so that each line is judged by itself. */
function* utf8Chunks(path: string): Generator<Buffer> {
  const file = openSync(path, 'r');
  try {
    let decoder: ReturnType<typeof decoderFor> | undefined;
    for (;;) {
      const buffer = Buffer.allocUnsafe(READ_BYTES);
      const chunk = buffer.subarray(0, readSync(file, buffer));
      if (chunk.length === 0) return;
      decoder ??= decoderFor(chunk, { fatal: true });
      yield decoder.encoding === 'utf-8' ? chunk : Buffer.from(decoder.decode(chunk, { stream: true }));
    }
  } catch (error) {
    if (codeOf(error) !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
    throw new MioError('invalid_input', say('{path} begins as UTF-16, but is damaged further on.', { path }));
  } finally {
    closeSync(file);
  }
}

export function* readLines(path: string): Generator<Line> {
  let separator: string | undefined;
  let pieces: Buffer[] = [];
  let number = 1;
  for (const chunk of utf8Chunks(path)) {
    // A carriage return at the very end may be the first half of CRLF.
    separator ??= ['\n', '\r'].find((end) => chunk.subarray(0, end === '\r' ? -1 : undefined).includes(end));
    for (let start = 0; ; number++) {
      const end = separator ? chunk.indexOf(separator, start) : -1;
      const kept = pieces.reduce((sum, { length }) => sum + length, 0);
      if (kept <= MAX_LINE_BYTES) pieces.push(chunk.subarray(start, end < 0 ? undefined : end));
      if (end < 0) break;
      yield { number, bytes: Buffer.concat(pieces) };
      pieces = [];
      start = end + 1;
    }
  }
  yield { number, bytes: Buffer.concat(pieces) };
}

/** Undefined for a blank line. Errors never quote the line, which may hold a secret. */
export function parseLine(bytes: Buffer): Record<string, unknown> | undefined {
  const wrong = (message: Message) => new MioError('invalid_input', message);
  if (bytes.length > MAX_LINE_BYTES) throw wrong(say('The line is longer than 32 MB.'));
  // A crash can leave a run of zero bytes before the next record.
  const start = bytes.findIndex((byte) => byte !== 0);
  const text = start < 0 ? '' : decodeText(bytes.subarray(start), say('The line')).trim();
  if (!text) return undefined;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw wrong(say('The line is not valid JSON. Each line must hold one whole record.'));
  }
  if (!isObject(value)) throw wrong(say('The line is not a JSON object.'));
  return value;
}
