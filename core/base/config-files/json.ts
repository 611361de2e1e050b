import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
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
} from './syntax.ts';

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };
const end = (node: Node) => node.offset + node.length;

function firstFault(text: string, options: object): { root: Node | undefined; fault: SyntaxFault | undefined } {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, options);
  const [first] = errors;
  const words = first && printParseErrorCode(first.error).replace(/(?<=.)(?=[A-Z])/g, ' ');
  return { root, fault: first && new SyntaxFault(`${words}`.toLowerCase(), lineNumber(text, first.offset)) };
}

function tree(text: string): Node | undefined {
  const { root, fault } = firstFault(text, LENIENT);
  if (fault) throw fault;
  return root;
}

/** The line of the first comment or trailing comma that a stricter reader would stop at. */
export function strictJsonFault(text: string, allowComments: boolean): number | undefined {
  return firstFault(text, { allowEmptyContent: true, disallowComments: !allowComments }).fault?.line;
}

/** A property or an element. Of repeated keys the last counts, as in `JSON.parse`. */
function memberOf(container: Node | undefined, key: string | number | undefined): Node | undefined {
  const members = container?.children ?? [];
  return typeof key === 'number' ? members[key] : members.findLast((member) => member.children?.[0]?.value === key);
}

const contentOf = (member: Node | undefined) => (member?.type === 'property' ? member.children?.[1] : member);

function nodeAt(text: string, path: Path): Node | undefined {
  return path.reduce((node, key) => contentOf(memberOf(node, key)), tree(text));
}

const indentAt = (text: string, offset: number) => /^[ \t]*/.exec(text.slice(lineStart(text, offset)))?.[0] ?? '';
const startsLine = (text: string, offset: number) => text.slice(lineStart(text, offset), offset).trim() === '';

function render(text: string, value: unknown, indent: string): string {
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  return JSON.stringify(value, null, unit).replaceAll('\n', lineEnding(text) + indent);
}

/** The comma that follows `offset`, past any comments. */
function commaAfter(text: string, offset: number): number | undefined {
  const gap = /^(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*/.exec(text.slice(offset))?.[0] ?? '';
  return text[offset + gap.length] === ',' ? offset + gap.length : undefined;
}

function append(text: string, container: Node, label: string, value: unknown): string {
  const close = end(container) - 1;
  // After any comment that follows the last member, which so stays beside it.
  const at = text.slice(0, close).trimEnd().length;
  const eol = lineEnding(text, at);
  const closesBelow = lineEnd(text, at) < close;
  const last = container.children?.at(-1);
  if (!last) {
    const outer = indentAt(text, container.offset);
    const indent = outer + (/^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ');
    const closing = closesBelow ? '' : eol + outer;
    return splice(text, at, at, eol + indent + label + render(text, value, indent) + closing);
  }
  const hasTrailingComma = commaAfter(text, end(last)) !== undefined;
  const indent = indentAt(text, last.offset);
  const inLine = !startsLine(text, last.offset) && !text.slice(end(last), at).includes('//');
  const member = inLine ? ` ${label}${JSON.stringify(value)}` : eol + indent + label + render(text, value, indent);
  const position = closesBelow && !inLine ? lineEnd(text, at) : at;
  if (hasTrailingComma) return splice(text, position, position, `${member},`);
  return splice(splice(text, position, position, member), end(last), end(last), ',');
}

function set(text: string, path: Path, value: unknown): string {
  const key = path.at(-1);
  const container = nodeAt(text, path.slice(0, -1));
  if (!container) {
    const eol = lineEnding(text);
    return set(`${text}${text === '' || text.endsWith('\n') ? '' : eol}{}${eol}`, path, value);
  }
  const old = contentOf(memberOf(container, key));
  if (old) return splice(text, old.offset, end(old), render(text, value, indentAt(text, old.offset)));
  return append(text, container, typeof key === 'string' ? `${JSON.stringify(key)}: ` : '', value);
}

function cut(text: string, from: number, to: number): string {
  if (startsLine(text, from) && text.slice(to, lineEnd(text, to)).trim() === '') return removeLines(text, from, to);
  return splice(text, text[from - 1] === ' ' && !startsLine(text, from) ? from - 1 : from, to);
}

function remove(text: string, path: Path): string {
  const key = path.at(-1);
  const container = nodeAt(text, path.slice(0, -1));
  const member = memberOf(container, key);
  if (!container?.children || !member) return text;
  const previous = container.children[container.children.indexOf(member) - 1];
  const ownComma = commaAfter(text, end(member));
  const earlierComma = ownComma === undefined && previous ? commaAfter(text, end(previous)) : undefined;
  let result = cut(ownComma === undefined ? text : splice(text, ownComma, ownComma + 1), member.offset, end(member));
  if (earlierComma !== undefined) result = splice(result, earlierComma, earlierComma + 1);
  result = result.slice(0, container.offset) + result.slice(container.offset).replace(/^([[{])\s+(?=[\]}])/, '$1');
  // An earlier member with the same key would otherwise come to light.
  return typeof key === 'string' ? remove(result, path) : result;
}

/** JSON, with the comments and trailing commas that some hosts allow. */
export const json: Syntax = {
  name: 'JSON',
  parse(text) {
    try {
      // Far quicker, which counts for a file of megabytes that its host rewrites all day.
      return JSON.parse(text);
    } catch {
      const root = tree(text);
      return root ? getNodeValue(root) : {};
    }
  },
  set,
  remove,
};
