import { isCollection, isMap, isNode, isPair, isScalar, isSeq, Lexer, stringify } from 'yaml';
import {
  lineEnd,
  lineEnding,
  lineNumber,
  lineStart,
  type Path,
  removeLines,
  type Syntax,
  SyntaxFault,
  splice,
  valueAt,
  withCommentsAbove,
  withValue,
} from './syntax.ts';
import { parseYaml } from './yaml-document.ts';

// Printing a parsed document again would re-indent it, so edits are spliced in at the parser's positions.

function open(text: string) {
  // Python's reader takes it for a line break and this one does not, so the two would see different settings.
  const loneReturn = text.search(/\r(?!\n)/);
  if (loneReturn >= 0) throw new SyntaxFault('a line ends in CR without LF', lineNumber(text, loneReturn));
  // Python's reader, which Hermes uses, follows YAML 1.1 and accepts repeated keys.
  const document = parseYaml(text, { version: '1.1', uniqueKeys: false });
  const [error] = document.errors;
  if (error) throw new SyntaxFault(error.message, lineNumber(text, error.pos[0]));
  return document;
}

function parse(text: string): unknown {
  const document = open(text);
  try {
    return document.toJS() ?? {};
  } catch (error) {
    if (!(error instanceof Error) || error instanceof RangeError) throw error;
    // An alias or a merge that does not resolve, for which the library gives no position.
    const suspect = error instanceof ReferenceError ? /(?<=\s)\*\w/ : /<< *:/;
    throw new SyntaxFault(error.message, lineNumber(text, Math.max(0, text.search(suspect))));
  }
}

/** A pair or an element. Of repeated keys the last counts. */
function memberOf(node: unknown, key: string | number | undefined): unknown {
  if (isSeq(node)) return node.items[Number(key)];
  return isMap(node) ? node.items.findLast((pair) => isScalar(pair.key) && pair.key.value === key) : undefined;
}

const contentOf = (member: unknown) => (isPair(member) ? member.value : member);
const nodeAt = (root: unknown, path: Path) => path.reduce((node, key) => contentOf(memberOf(node, key)), root);
const isBlock = (node: unknown) => isCollection(node) && !node.flow;

function startOf(member: unknown): number {
  const node = isPair(member) ? member.key : member;
  return (isNode(node) && node.range?.[0]) || 0;
}

/** The end of its last value, before any comment or blank line that follows. */
function endOf(text: string, member: unknown): number {
  if (isPair(member)) return Math.max(endOf(text, member.key), endOf(text, member.value));
  if (isCollection(member) && !member.flow) return endOf(text, member.items.at(-1));
  const to = (isNode(member) && member.range?.[1]) || 0;
  // Blank lines at the end of a `|+` block are part of its value.
  const keepsBlanks = isScalar(member) && /^[|>]\d?\+/.test(text.slice(startOf(member), to));
  return (keepsBlanks ? text.slice(0, to).replace(/\r?\n$/, '') : text.slice(0, to).trimEnd()).length;
}

/** An element's dash may stand on a line above it. */
const memberStart = (text: string, member: unknown) =>
  isPair(member) ? startOf(member) : text.lastIndexOf('-', startOf(member) - 1);
const column = (text: string, offset: number) => offset - lineStart(text, offset);
const indentStep = (text: string) => /^\w.*:[ \t]*\r?\n( +)\w/m.exec(text)?.[1]?.length ?? 2;

function blockLines(text: string, value: unknown, indent: number, at: number): string {
  const options = { indent: indentStep(text), lineWidth: 0, aliasDuplicateObjects: false };
  return stringify(value, { ...options, defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN', version: '1.1' })
    .trimEnd()
    .split('\n')
    .map((line) => lineEnding(text, at) + ' '.repeat(indent) + line)
    .join('');
}

/** Replaces the value of a member of a block collection. */
function replace(text: string, member: unknown, value: unknown): string {
  const node = contentOf(member);
  const to = endOf(text, member);
  const keepsFlow = isCollection(node) && node.flow && node.items.length > 0;
  const isFilled = typeof value === 'object' && value !== null && Object.keys(value).length > 0;
  if (!isPair(member)) return splice(text, startOf(member), to, JSON.stringify(value));
  const from = text.indexOf(':', endOf(text, member.key)) + 1;
  if (keepsFlow || !isFilled) {
    const short = value === null ? '' : ` ${JSON.stringify(value)}`;
    if (!isBlock(node)) return splice(text, from, Math.max(from, to), short);
    return splice(splice(text, lineEnd(text, from), lineEnd(text, to)), from, from, short);
  }
  const emptied = splice(text, from, Math.max(from, to));
  const at = lineEnd(emptied, from);
  return splice(emptied, at, at, blockLines(text, value, column(text, startOf(member)) + indentStep(text), to));
}

function commentsInside(text: string, node: unknown): string[] {
  if (!isCollection(node)) return [];
  const tokens = new Lexer().lex(text.slice(startOf(node), endOf(text, node)));
  return [...tokens].filter((token) => token.startsWith('#')).map((comment) => comment.trimEnd());
}

/** A value inside brackets is changed by writing the outermost brackets again. */
function rewriteFlow(text: string, path: Path, value: unknown): string | undefined {
  const root = open(text).contents;
  const depth = path.findIndex((_, length) => !isBlock(nodeAt(root, path.slice(0, length))));
  if (depth < 0) return undefined;
  const outer = path.slice(0, depth);
  const changed = withValue(valueAt(parse(text), outer), path.slice(depth), value);
  const comments = commentsInside(text, nodeAt(root, outer));
  if (depth > 0) {
    const member = memberOf(nodeAt(root, outer.slice(0, -1)), outer.at(-1));
    return withCommentsAbove(replace(text, member, changed), startOf(member), comments);
  }
  if (isCollection(root)) {
    const rewritten = splice(text, startOf(root), endOf(text, root), JSON.stringify(changed));
    return withCommentsAbove(rewritten, startOf(root), comments);
  }
  const eol = lineEnding(text);
  return (
    (text === '' || text.endsWith('\n') ? text : text + eol) + blockLines(text, changed, 0, 0).slice(eol.length) + eol
  );
}

function set(text: string, path: Path, value: unknown): string {
  const rewritten = rewriteFlow(text, path, value);
  if (rewritten !== undefined) return rewritten;
  const key = path.at(-1) ?? '';
  const container = nodeAt(open(text).contents, path.slice(0, -1));
  const member = memberOf(container, key);
  if (member) return replace(text, member, value);
  const last = isCollection(container) ? container.items.at(-1) : undefined;
  const at = lineEnd(text, endOf(text, last));
  const added = typeof key === 'number' ? [value] : { [key]: value };
  return splice(text, at, at, blockLines(text, added, column(text, memberStart(text, last)), at));
}

function remove(text: string, path: Path): string {
  const rewritten = rewriteFlow(text, path, undefined);
  if (rewritten !== undefined) return rewritten;
  const parent = path.slice(0, -1);
  const container = nodeAt(open(text).contents, parent);
  const member = memberOf(container, path.at(-1));
  if (parent.length > 0 && isCollection(container) && container.items.length === 1) {
    return set(text, parent, isSeq(container) ? [] : {});
  }
  const from = memberStart(text, member);
  const sharesLine = text.slice(lineStart(text, from), from).trim() !== '';
  if (sharesLine && isMap(container)) return splice(text, from, startOf(container.items[1]));
  return removeLines(text, from, endOf(text, member));
}

export const yaml: Syntax = { name: 'YAML', parse, set, remove };
