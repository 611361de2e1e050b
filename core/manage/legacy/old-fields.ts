import { clip } from '../../base/system/text.ts';
import { MioError } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';

export type OldRecord = Record<string, unknown>;

const ISO_TIME = /^(\d{4}-\d\d-\d\d)([T ]\d\d:\d\d(:\d\d(\.\d+)?)?( ?(Z|UTC|[+-]\d\d:?\d\d))?)?$/i;

/** Smaller epoch times are seconds: as milliseconds they would lie before 1974. */
const FIRST_MILLISECOND_TIME = 1e11;
const LAST_TIME = Date.UTC(9999, 0);

const FLAGS: Record<string, boolean> = { true: true, 1: true, false: false, 0: false };

function toTime(text: string): number {
  if (/^\d{9,}(\.\d+)?$/.test(text))
    return Math.round(Number(text) * (Number(text) < FIRST_MILLISECOND_TIME ? 1000 : 1));
  const day = ISO_TIME.exec(text)?.[1];
  // Date.parse rolls 30 February over into March.
  return day && new Date(day).toJSON()?.startsWith(day) ? Date.parse(text) : Number.NaN;
}

/** Reads the known fields of an old record, refuses what it would have to guess at, and keeps the rest. */
export class OldFields {
  readonly record: OldRecord;
  readonly #taken = new Set<string>();

  constructor(record: OldRecord) {
    this.record = record;
  }

  take(name: string): unknown {
    this.#taken.add(name);
    const value = this.record[name];
    return value === null || value === '' ? undefined : value;
  }

  /** Reads a field that also stays among the rest. */
  peek(name: string): string | null {
    const value = this.record[name];
    return typeof value === 'string' && value.trim() ? value.trim() : null;
  }

  text(name: string): string | null {
    const value = this.take(name);
    if (typeof value === 'object') throw this.#wrong(name, say('text'));
    return value === undefined ? null : String(value);
  }

  /** A word that Mio acts on, in the one spelling that it looks for. */
  keyword(name: string): string | null {
    return this.text(name)?.normalize('NFKC').trim().toLowerCase() || null;
  }

  /** Older records have no scope. It stays among the rest. */
  isGlobal(): boolean {
    const scope = this.peek('scope')?.normalize('NFKC').toLowerCase() ?? 'project';
    if (!['project', 'global', 'all'].includes(scope)) throw this.#wrong('scope', say('"project" or "global"'));
    return scope === 'global';
  }

  required(name: string): string {
    const text = this.text(name);
    if (!text?.trim()) throw new MioError('invalid_input', say('The record has no "{name}".', { name }));
    return text.trim();
  }

  flag(name: string): boolean {
    const flag = FLAGS[this.keyword(name) ?? 'false'];
    if (typeof flag !== 'boolean') throw this.#wrong(name, say('true or false'));
    return flag;
  }

  count(name: string): number | null {
    const text = this.text(name);
    if (text !== null && !/^\d{1,15}$/.test(text.trim())) throw this.#wrong(name, say('a whole number'));
    return text === null ? null : Number(text);
  }

  time(name: string): number | null {
    const text = this.text(name);
    const time = text === null ? null : toTime(text.trim());
    if (time !== null && !(time < LAST_TIME)) throw this.#wrong(name, say('a time such as 2026-03-01T09:30:00Z'));
    return time;
  }

  /** As JSON. */
  list(name: string): string {
    const value = this.take(name) ?? [];
    const items: unknown = typeof value === 'string' ? value.split(',') : value;
    if (!Array.isArray(items) || items.some((item) => item && typeof item === 'object')) {
      throw this.#wrong(name, say('a list of words'));
    }
    return JSON.stringify(items.map((item) => String(item ?? '').trim()).filter(Boolean));
  }

  /** The fields not read so far, as JSON. */
  rest(): string | null {
    const rest = Object.entries(this.record).filter(([name]) => !this.#taken.has(name));
    return rest.length > 0 ? JSON.stringify(Object.fromEntries(rest)) : null;
  }

  #wrong(name: string, expected: Message): Error {
    const found = clip(JSON.stringify(this.record[name]), 60);
    return new MioError(
      'invalid_input',
      say('"{name}" is {found}, but must be {expected}.', { name, found, expected }),
    );
  }
}
