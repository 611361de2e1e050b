import { parse, TomlError } from 'smol-toml';
import { isObject } from '../system/objects.ts';
import {
  appendParagraph,
  lineEnd,
  lineEnding,
  type Path,
  removeLines,
  removeParagraph,
  type Syntax,
  SyntaxFault,
  splice,
  valueAt,
  withCommentsAbove,
  withValue,
} from './syntax.ts';

/** A `[header]` or a `key = value`, with its place in the text. No TOML library in common use gives positions. */
interface Statement {
  /** From the root. */
  path: Path;
  /** The path of the header that it stands under; null for a header. */
  section: Path | null;
  from: number;
  valueFrom: number;
  to: number;
}

const TOKEN =
  /"""(?:[^\\]|\\[\s\S])*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:[^"\\]|\\.)*"|'[^']*'|#[^\r\n]*|[^\s"'#=[\]{}]+|[^ \t\r]/g;

function read(text: string): unknown {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file, which may hold secrets.
    throw new SyntaxFault(error.message.replace(/^Invalid TOML document: |\n[\s\S]*/g, ''), error.line);
  }
}

function keyPath(key: string): string[] {
  const path: string[] = [];
  for (let value = read(`${key} = 0`); isObject(value); value = Object.values(value)[0])
    path.push(...Object.keys(value));
  return path;
}

/** A `[[header]]` adds an element to its list, and the headers below it mean the last one. `lengths` counts them. */
function headerPath(header: string, lengths: Map<string, number>): Path {
  const keys = keyPath(header.replace(/^\[+|\]+$/g, ''));
  const path: (string | number)[] = [];
  for (const [index, key] of keys.entries()) {
    path.push(key);
    const list = JSON.stringify(path);
    if (header.startsWith('[[') && index === keys.length - 1) lengths.set(list, (lengths.get(list) ?? 0) + 1);
    const length = lengths.get(list);
    if (length) path.push(length - 1);
  }
  return path;
}

/** `text` is valid TOML, so a statement is whatever lies between two line breaks outside brackets. */
function statements(text: string): Statement[] {
  const found: Statement[] = [];
  const lengths = new Map<string, number>();
  let section: Path = [];
  let tokens: RegExpExecArray[] = [];
  let depth = 0;
  for (const token of `${text}\n`.matchAll(TOKEN)) {
    const [word] = token;
    if (word === '[' || word === '{') depth++;
    if (word === ']' || word === '}') depth--;
    if (word !== '\n' && !word.startsWith('#')) tokens.push(token);
    const [first, last] = [tokens[0], tokens.at(-1)];
    if (word !== '\n' || depth > 0 || !first || !last) continue;
    const span = { from: first.index, to: last.index + last[0].length };
    const equals = tokens.findIndex(([other]) => other === '=');
    if (equals < 0) {
      section = headerPath(text.slice(span.from, span.to), lengths);
      found.push({ ...span, path: section, section: null, valueFrom: span.to });
    } else {
      const path = [...section, ...keyPath(text.slice(span.from, tokens[equals]?.index))];
      found.push({ ...span, path, section, valueFrom: tokens[equals + 1]?.index ?? span.to });
    }
    tokens = [];
  }
  return found;
}

const startsWith = (path: Path, prefix: Path) => prefix.every((key, index) => path[index] === key);
const quote = (text: string) => JSON.stringify(text).replaceAll('\x7f', '\\u007F');
const dotted = (path: Path) => path.map((key) => (/^[\w-]+$/.test(`${key}`) ? key : quote(`${key}`))).join('.');
const assignment = (path: Path, value: unknown) => `${dotted(path)} = ${inline(value)}`;
const assignments = (table: object) => Object.entries(table).map(([key, value]) => assignment([key], value));

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (isObject(value)) return Object.keys(value).length > 0 ? `{ ${assignments(value).join(', ')} }` : '{}';
  if (value instanceof Date) return value.toISOString();
  return typeof value === 'string' ? quote(value) : String(value);
}

/** A table that holds nothing but one table needs no header of its own. */
function sectionLines(path: Path, table: object): string[] {
  const [only, ...others] = Object.entries(table);
  if (only && others.length === 0 && isObject(only[1])) return sectionLines([...path, only[0]], only[1]);
  return [`[${dotted(path)}]`, ...assignments(table)];
}

const isListOfTables = (value: unknown): value is object[] =>
  Array.isArray(value) && value.length > 0 && value.every(isObject);

/** Not inline, since the user could then add no `[[header]]` of their own to the list. */
function appendTables(text: string, list: Path, tables: object[]): string {
  return tables.reduce(
    (all: string, table) => appendParagraph(all, [`[[${dotted(list)}]]`, ...assignments(table)]),
    text,
  );
}

/** Undefined unless `path` is, or lies inside, the value of one statement. */
function rewriteValue(text: string, all: Statement[], path: Path, value: unknown): string | undefined {
  const holder = all.find((statement) => statement.section && startsWith(path, statement.path));
  if (!holder || (value === undefined && holder.path.length === path.length)) return undefined;
  const changed = withValue(valueAt(read(text), holder.path), path.slice(holder.path.length), value);
  const tokens = text.slice(holder.valueFrom, holder.to).match(TOKEN) ?? [];
  const comments = tokens.filter((token) => token.startsWith('#'));
  return withCommentsAbove(splice(text, holder.valueFrom, holder.to, inline(changed)), holder.from, comments);
}

function set(text: string, path: Path, value: unknown): string {
  const all = statements(text);
  const rewritten = rewriteValue(text, all, path, value);
  if (rewritten !== undefined) return rewritten;
  if (all.some((statement) => startsWith(statement.path, path))) return set(remove(text, path), path, value);
  const parent = path.slice(0, -1);
  if (!parent.some((key) => typeof key === 'number')) {
    if (isListOfTables(value)) return appendTables(text, path, value);
    if (isObject(value) && typeof path.at(-1) === 'number') return appendTables(text, parent, [value]);
    if (isObject(value)) return appendParagraph(text, sectionLines(path, value));
  }
  const sibling = all.findLast(
    (statement) => startsWith(statement.path, parent) && (statement.section ?? statement.path).length <= parent.length,
  );
  if (!sibling && parent.length === 0) return assignment(path, value) + lineEnding(text) + text;
  if (!sibling) return appendParagraph(text, [`[${dotted(parent)}]`, assignment(path.slice(-1), value)]);
  const at = lineEnd(text, sibling.to);
  const key = path.slice((sibling.section ?? sibling.path).length);
  return splice(text, at, at, lineEnding(text, at) + assignment(key, value));
}

function remove(text: string, path: Path): string {
  const all = statements(text);
  return (
    rewriteValue(text, all, path, undefined) ??
    all
      .filter((statement) => startsWith(statement.path, path))
      .reduceRight((rest, { section, from, to }) => (section ? removeLines : removeParagraph)(rest, from, to), text)
  );
}

export const toml: Syntax = { name: 'TOML', parse: read, set, remove };
