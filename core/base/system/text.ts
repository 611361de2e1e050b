import { clip } from '../../contract/clip.ts';
import { type Message, mapValues, say, word } from '../../contract/message.ts';
import { withCommas } from '../../contract/numbers.ts';

export { clip };

export const inOneLine = (message: Message): Message =>
  mapValues(message, (value) => (typeof value === 'string' ? oneLine(value) : value));

/** Cut to `limit` in whichever language it is worded. */
export function clipMessage(message: Message, limit: number): Message {
  if (word(message).length <= limit) return message;
  // A value keeps enough for the cut to fall before its own mark.
  const text = mapValues(message, (value) => (typeof value === 'string' ? clip(value, limit + 2) : value));
  return { ...say('{text}', { text }), $limit: limit };
}

/** In any script. The Unicode class takes a hook a millisecond to compile, which most texts spare it. */
export function hasLetter(text: string): boolean {
  return /[A-Za-z]/.test(text) || (/[\u00aa-\uffff]/.test(text) && /\p{L}/u.test(text));
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/**
 * Without what lets a text say one thing to a person and another to a model: direction overrides, and tag characters
 * outside a flag. Joiners and direction marks stay, since Persian, Hindi and emoji are spelled with them.
 */
export function withoutHidden(text: string): string {
  return text.replace(
    /(🏴[\u{e0030}-\u{e007a}]{3,6}\u{e007f})|[\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu,
    '$1',
  );
}

export function plural(count: number, noun: string, many = `${noun}s`): string {
  return `${withCommas(count)} ${count === 1 ? noun : many}`;
}

/** The store keeps epoch milliseconds; every door shows ISO times. */
export function isoTime(time: number): string;
export function isoTime(time: number | null): string | null;
export function isoTime(time: number | null): string | null {
  return time === null ? null : new Date(time).toISOString();
}
