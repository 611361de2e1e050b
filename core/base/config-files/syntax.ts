import { isObject } from '../system/objects.ts';
export type Path = readonly (string | number)[];
export type Table = Record<string, unknown>;

/** Reads one file format, and changes one value in its text while leaving every other byte alone. */
export interface Syntax {
  name: string;
  /** Throws `SyntaxFault`. */
  parse(text: string): unknown;
  /** The parent of `path` is a container. An index one past the end appends. */
  set(text: string, path: Path, value: unknown): string;
  remove(text: string, path: Path): string;
}

export class SyntaxFault extends Error {
  readonly line: number;

  constructor(message: string, line: number) {
    super(message);
    this.line = line;
  }
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce(
    (value: unknown, key) =>
      (isObject(value) || Array.isArray(value)) && Object.hasOwn(value, key) ? (value as Table)[key] : undefined,
    root,
  );
}

/** A copy of `root` with `value` at `path`, or without that key when `value` is undefined. */
export function withValue(root: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const inner = withValue(valueAt(root, [key]), rest, value);
  if (typeof key === 'number') {
    return (Array.isArray(root) ? root : []).toSpliced(key, 1, ...(inner === undefined ? [] : [inner]));
  }
  const table = { ...(isObject(root) ? root : {}), [key]: inner };
  if (inner === undefined) delete table[key];
  return table;
}

const BREAK = /\r\n?|\n/;

/** The break of the line that holds `offset`, since a file may mix them. */
export function lineEnding(text: string, offset = 0): string {
  return (BREAK.exec(text.slice(offset)) ?? BREAK.exec(text))?.[0] ?? '\n';
}

export function lineStart(text: string, offset: number): number {
  const before = text.slice(0, offset);
  return Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r')) + 1;
}

export const lineNumber = (text: string, offset: number): number => text.slice(0, offset).split(BREAK).length;

/** Where the line that holds `offset` ends, before its line break. */
export function lineEnd(text: string, offset: number): number {
  return offset + text.slice(offset).search(/[\r\n]|$/);
}

export const splice = (text: string, from: number, to: number, inserted = ''): string =>
  text.slice(0, from) + inserted + text.slice(to);

/** Removes the whole lines that `from` and `to` lie in. A file without a final line break stays so. */
export function removeLines(text: string, from: number, to: number): string {
  const before = text.slice(0, lineStart(text, from));
  const after = text.slice(lineEnd(text, to));
  return after ? before + after.replace(BREAK, '') : before.replace(/(\r\n?|\n)$/, '');
}

/** Adds `lines` at the end, after a blank line. `removeParagraph` is its inverse. */
export function appendParagraph(text: string, lines: string[]): string {
  const eol = lineEnding(text);
  const paragraph = lines.join(eol);
  if (text === '') return paragraph + eol;
  return /[\r\n]$/.test(text) ? text + eol + paragraph + eol : text + eol + eol + paragraph;
}

/** As `removeLines`, together with one blank line above. */
export function removeParagraph(text: string, from: number, to: number): string {
  const start = lineStart(text, from);
  const above = text.slice(0, start).replace(/(\r\n?|\n)$/, '').length;
  return removeLines(text, lineStart(text, above) === above ? above : start, to);
}

/** A value that is written anew has no place for the comments that were inside it, so they go above the line at `at`. */
export function withCommentsAbove(text: string, at: number, comments: string[]): string {
  const start = lineStart(text, at);
  return splice(text, start, start, comments.map((comment) => comment + lineEnding(text)).join(''));
}
