import { MioError } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';
import { isObject } from '../system/objects.ts';
import { type Path, type Syntax, SyntaxFault, valueAt, withValue } from './syntax.ts';

const isContainer = (value: unknown): value is object => isObject(value) || Array.isArray(value);
const isEmpty = (value: unknown) => isContainer(value) && Object.keys(value).length === 0;

/** Ignores key order and prototypes, which differ between parsers. */
function sameValue(a: unknown, b: unknown): boolean {
  if (a instanceof Date && b instanceof Date) return Object.is(a.getTime(), b.getTime());
  if (!isContainer(a) || !isContainer(b)) return Object.is(a, b);
  const keys = Object.keys(a);
  return (
    Array.isArray(a) === Array.isArray(b) &&
    keys.length === Object.keys(b).length &&
    keys.every((key) => sameValue(valueAt(a, [key]), valueAt(b, [key])))
  );
}

/** A configuration file in memory. Each edit is parsed again, and refused unless it changed exactly what was meant. */
export class ConfigDocument {
  readonly #file: string;
  readonly #syntax: Syntax;
  readonly #original: ConfigDocument | undefined;
  #text: string;
  #value: unknown;

  /** `original` is the file from before Mio's entries: a container that it has is kept when Mio empties it. */
  constructor(file: string, syntax: Syntax, text: string, original?: ConfigDocument) {
    this.#file = file;
    this.#syntax = syntax;
    this.#original = original;
    this.#text = text;
    try {
      this.#value = syntax.parse(text);
    } catch (error) {
      if (error instanceof RangeError) throw this.#refusal(say('is nested too deeply'));
      if (!(error instanceof SyntaxFault)) throw error;
      throw this.#refusal(
        say('is not valid {name} at line {line} ({message})', {
          name: syntax.name,
          line: error.line,
          message: error.message,
        }),
      );
    }
    if (!isObject(this.#value)) throw this.#refusal(say('does not hold keys and values at line 1'));
  }

  get text(): string {
    return this.#text;
  }

  get(path: Path): unknown {
    return valueAt(this.#value, path);
  }

  /** Empty when there is no list at `path`. */
  list(path: Path): unknown[] {
    const value = this.get(path);
    return Array.isArray(value) ? value : [];
  }

  originalList(path: Path): unknown[] {
    return this.#original?.list(path) ?? [];
  }

  /** Creates the containers on the way. */
  set(path: Path, value: unknown): void {
    if (sameValue(this.get(path), value)) return;
    const parentPath = path.slice(0, -1);
    const parent = this.get(parentPath);
    const wantsList = typeof path.at(-1) === 'number';
    if (parent === undefined || parent === null) this.set(parentPath, withValue(undefined, path.slice(-1), value));
    else if (wantsList ? Array.isArray(parent) : isObject(parent)) {
      this.#accept(this.#syntax.set(this.#text, path, value), path, value);
    } else
      throw this.#refusal(
        say('has a "{parentPath|.}" that is not {what}', {
          parentPath,
          what: wantsList ? say('a list') : say('a table'),
        }),
      );
  }

  /** Sets the keys of `value` one by one, so that keys which the user has added beside them stay. */
  merge(path: Path, value: unknown): void {
    if (!isObject(value) || !isObject(this.get(path))) this.set(path, value);
    else for (const [key, inner] of Object.entries(value)) this.merge([...path, key], inner);
  }

  append(path: Path, value: unknown): void {
    this.set([...path, this.list(path).length], value);
  }

  /** Also removes each container that this empties, unless the original had it. */
  remove(path: Path): void {
    if (this.get(path) === undefined) return;
    this.#accept(this.#syntax.remove(this.#text, path), path, undefined);
    const parent = path.slice(0, -1);
    if (parent.length === 0 || !isEmpty(this.get(parent))) return;
    const before = this.#original?.get(parent);
    if (before === undefined) this.remove(parent);
    else if (before === null) this.set(parent, null);
  }

  #accept(text: string, path: Path, value: unknown): void {
    let expected = withValue(this.#value, path, value);
    const actual = this.#parseEdited(text);
    // A TOML table that was only implied goes with its last key.
    for (let parent = path.slice(0, -1); parent.length > 0; parent = parent.slice(0, -1)) {
      const vanished = isEmpty(valueAt(expected, parent)) && valueAt(actual, parent) === undefined;
      if (vanished) expected = withValue(expected, parent, undefined);
    }
    if (!sameValue(actual, expected)) {
      throw this.#refusal(
        say('writes "{path|.}" in a form that Mio cannot edit without changing other settings', { path }),
      );
    }
    this.#text = text;
    this.#value = actual;
  }

  #parseEdited(text: string): unknown {
    try {
      return this.#syntax.parse(text);
    } catch (error) {
      if (error instanceof SyntaxFault) return undefined;
      throw error;
    }
  }

  #refusal(problem: Message): MioError {
    return new MioError(
      'config_invalid',
      say('{file} {problem}. Mio left it as it is: correct it and try again.', { file: this.#file, problem }),
    );
  }
}
