// Bytes to text. A byte order mark names the encoding, and without one it is UTF-8. Nothing is guessed.

import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { MioError } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';

/**
 * For a file or stream that begins with `start`. The decoder drops the mark. Unless `fatal`, it puts U+FFFD for what
 * does not decode, which suits a program's output, where a stray byte must not hide the lines around it.
 */
export function decoderFor(start: Uint8Array, options?: { fatal: boolean }): InstanceType<typeof TextDecoder> {
  return new TextDecoder(getBOMEncoding(start) ?? 'utf-8', options);
}

/** `source` begins the sentence of a refusal: a path, or "Standard input". The text is never quoted. */
export function decodeText(bytes: Uint8Array, source: string | Message): string {
  const refusal = (problem: Message) =>
    new MioError('invalid_input', say('{source} {problem}. Save it as UTF-8 and try again.', { source, problem }));
  const decoder = decoderFor(bytes, { fatal: true });
  let text: string;
  try {
    text = decoder.decode(bytes);
  } catch {
    throw refusal(say('is not {encoding} text', { encoding: decoder.encoding.toUpperCase() }));
  }
  if (text.includes('\0')) throw refusal(say('holds zero bytes, so it is binary, or UTF-16 without a byte order mark'));
  return text;
}
