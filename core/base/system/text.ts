import { type Message, mapValues, verbatim, word } from '../../contract/message.ts';
import { withCommas } from '../../contract/numbers.ts';

/** Cuts to at most `limit` UTF-16 units, never inside a character, and marks the cut. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export const inOneLine = (message: Message): Message =>
  mapValues(message, (value) => (typeof value === 'string' ? oneLine(value) : value));

/** A message that had to be cut is text from then on. */
export function clipMessage(message: Message, limit: number): Message {
  const text = word(message);
  return text.length <= limit ? message : verbatim(clip(text, limit));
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
