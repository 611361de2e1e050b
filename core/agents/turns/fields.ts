// Transcripts are outside data, and far too many for a schema library. These read a field of any shape safely.
import { isObject } from '../../base/system/objects.ts';

export type Fields = Readonly<Record<string, unknown>>;

const NO_FIELDS: Fields = Object.freeze({});
/** As milliseconds this would be in 1973. */
const LATEST_SECONDS = 1e11;
const YEAR_10000 = 253_402_300_800_000;

export function fields(value: unknown): Fields {
  return isObject(value) ? value : NO_FIELDS;
}

export function items(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function text(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

export function integer(value: unknown): number | null {
  const number = typeof value === 'string' && /^-?\d{1,15}$/.test(value) ? Number(value) : value;
  return Number.isSafeInteger(number) ? (number as number) : null;
}

/** The total of those values that are counts. */
export function sum(...values: unknown[]): number {
  return values.reduce<number>((total, value) => total + Math.min(Math.max(integer(value) ?? 0, 0), 2 ** 31), 0);
}

/** Epoch milliseconds, from those, from epoch seconds or from an ISO time. */
export function timeOf(value: unknown): number | undefined {
  const given = typeof value === 'string' ? (integer(value) ?? Date.parse(value)) : value;
  if (typeof given !== 'number') return undefined;
  const time = given < LATEST_SECONDS ? given * 1000 : given;
  return time >= 1 && time < YEAR_10000 ? Math.round(time) : undefined;
}

/** Parsed, each takes a hundred bytes or so, however few it was written in. */
export const MAX_VALUES = 1_000_000;

/** Whether a JSON text has more values than can be parsed without risking the heap. */
export function isOverfull(json: string): boolean {
  let values = 0;
  let inString = false;
  for (let at = 0; json.length > MAX_VALUES && at < json.length && values <= MAX_VALUES; at++) {
    const character = json[at];
    if (character === '\\') at++;
    else if (character === '"') inString = !inString;
    else if (!inString && (character === ',' || character === '[' || character === '{')) values++;
  }
  return values > MAX_VALUES;
}

/** Undefined for a text that is not JSON, or is overfull. */
export function parseJson(json: string): unknown {
  try {
    return isOverfull(json) ? undefined : JSON.parse(json);
  } catch {
    return undefined;
  }
}

export function parseFields(json: unknown): Fields | undefined {
  const value = typeof json === 'string' ? parseJson(json) : json;
  return isObject(value) ? value : undefined;
}

/** The text of a message's content: a string, a block with `text`, or a list of blocks. */
export function contentText(content: unknown): string {
  if (!Array.isArray(content)) return text(content) || text(fields(content).text);
  return content
    .map((block) => text(block) || text(fields(block).text))
    .filter(Boolean)
    .join('\n');
}

/** The number in a pattern's first group. */
export function numberIn(output: string, pattern: RegExp): number | null {
  const digits = pattern.exec(output)?.[1];
  return digits === undefined ? null : integer(Number(digits));
}

/** The code of the last `Exit Code: N` line among a shell tool's closing lines. */
export function closingExitCode(output: string): number | null {
  const lines = [...output.slice(-500).matchAll(/^Exit Code: (-?\d{1,10})\s*$/gm)];
  return integer(Number(lines.at(-1)?.[1]));
}
