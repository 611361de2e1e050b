// What Mio says is data until a door words it. A message's code is its English wording, as in gettext, so English
// needs no table, and a stored message outlives its translation. In a wording:
//   {name}                 is the value, which may be another message;
//   {count|# job|# jobs}   is the form for 1 or for any other number, with # as the number ({count|#} for one form);
//   {names|, }             is a list, with what stands between its items.

import type { CHINESE } from './chinese.ts';
import { clip } from './clip.ts';
import { withCommas } from './numbers.ts';

/** Only what has a Chinese wording compiles. */
export type Code = keyof typeof CHINESE;

export type Value = string | number | null | undefined | Message | readonly Value[];

export interface Message {
  $code: string;
  $values: Readonly<Record<string, Value>>;
  /** The length to which its wording is cut. */
  $limit?: number;
}

/** Each code's wording in one language. English needs none. */
export type Wordings = Readonly<Record<string, string>>;

/** A field of a result that a handler fills with a `Message`, and that reaches its reader as text. */
export type Sentence = string & { readonly $sentence?: never };

/** A result as its handler makes it, with a `Message` for each `Sentence`. */
export type Unworded<Result> = Result extends string
  ? '$sentence' extends keyof Result
    ? Message
    : Result
  : Result extends object
    ? { [Key in keyof Result]: Unworded<Result[Key]> }
    : Result;

export type NamesIn<Wording> = Wording extends `${string}{${infer Place}}${infer Rest}`
  ? (Place extends `${infer Name}|${string}` ? Name : Place) | NamesIn<Rest>
  : never;

type ValuesOf<Wording> = [NamesIn<Wording>] extends [never]
  ? [values?: undefined]
  : [values: Record<NamesIn<Wording>, Value>];

export function say<Wording extends Code>(code: Wording, ...[values]: ValuesOf<Wording>): Message {
  return { $code: code, $values: values ?? {} };
}

/** Text that is not Mio's own, such as a user's or a program's, where a message is needed. */
export const verbatim = (text: string): Message => say('{text}', { text });

/** A word from an open set, such as a note's kind. One without a translation is shown as it is. */
export const term = (english: string): Message => ({ $code: english, $values: {} });

/** Whole sentences, one after the other. Those that do not apply are left out. */
export function sentences(...parts: (Message | false | null | undefined)[]): Message {
  return say('{sentences| }', { sentences: parts.filter(isMessage) });
}

/** Without those that say the same as an earlier one. */
export function distinct(messages: Message[]): Message[] {
  return [...new Map(messages.map((message) => [word(message), message])).values()];
}

export function isMessage(value: unknown): value is Message {
  if (typeof value !== 'object' || value === null || !('$code' in value && '$values' in value)) return false;
  return typeof value.$code === 'string' && typeof value.$values === 'object' && value.$values !== null;
}

const ENCODED = '{"$code":';

/** For a place that holds only text, such as a column. Text that is not Mio's own stays plain where it can. */
export function encoded({ $code, $values, $limit }: Message): string {
  const { text } = $values;
  const isPlain = $code === '{text}' && typeof text === 'string' && !text.startsWith(ENCODED);
  return isPlain ? text : JSON.stringify({ $code, $values, $limit });
}

/** Other text, such as the English that an earlier release stored, stands as it is. */
export function decoded(text: string): Message;
export function decoded(text: string | null): Message | null;
export function decoded(text: string | null): Message | null {
  if (text === null) return null;
  try {
    const found: unknown = text.startsWith(ENCODED) && JSON.parse(text);
    return isMessage(found) ? found : verbatim(text);
  } catch {
    return verbatim(text);
  }
}

const ENGLISH: Wordings = {};

function wordValue(value: Value, forms: string[], wordings: Wordings): string {
  if (isMessage(value)) return word(value, wordings);
  if (Array.isArray(value)) return value.map((item) => wordValue(item, [], wordings)).join(forms[0] ?? ', ');
  if (typeof value !== 'number' || forms.length === 0) return String(value);
  const form = (value === 1 ? forms[0] : forms.at(-1)) ?? '';
  return form.replace('#', () => withCommas(value));
}

export function word({ $code, $values, $limit }: Message, wordings = ENGLISH): string {
  const wording = (Object.hasOwn(wordings, $code) && wordings[$code]) || $code;
  const text = wording.replace(/\{(\w+(?:\|[^}]*)?)\}/g, (whole, place: string) => {
    const [name = '', ...forms] = place.split('|');
    return Object.hasOwn($values, name) ? wordValue($values[name], forms, wordings) : whole;
  });
  return $limit ? clip(text, $limit) : text;
}

function wordAll(value: unknown, wordings: Wordings): unknown {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  if (isMessage(value)) return word(value, wordings);
  // Most results hold no message, so only what leads to one is copied.
  let copy: object | undefined;
  for (const [key, inner] of Object.entries(value)) {
    if (typeof inner !== 'object') continue;
    const text = wordAll(inner, wordings);
    if (text === inner) continue;
    copy ??= Array.isArray(value) ? [...value] : { ...value };
    Reflect.set(copy, key, text);
  }
  return copy ?? value;
}

/** A result with each of its messages as text. */
export function worded<Result>(result: Unworded<Result>, wordings = ENGLISH): Result {
  return wordAll(result, wordings) as Result;
}

/** A message with each of its values changed, at any depth. */
export function mapValues(message: Message, change: (value: string | number, name: string) => Value): Message {
  function map(value: Value, name: string): unknown {
    if (isMessage(value)) return mapValues(value, change);
    if (Array.isArray(value)) return value.map((item) => map(item, name));
    return typeof value === 'string' || typeof value === 'number' ? change(value, name) : value;
  }
  const values = Object.entries(message.$values).map(([name, value]) => [name, map(value, name)]);
  return { ...message, $values: Object.fromEntries(values) };
}
