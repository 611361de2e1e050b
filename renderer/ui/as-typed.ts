// Markdown's signs also occur in names, globs, paths and sums. Where they do, they are drawn as they were typed.
import type { Options } from 'react-markdown';

type Plugin = Extract<NonNullable<Options['remarkPlugins']>[number], (...parameters: never) => unknown>;

/** As much of Markdown's syntax tree as is needed here. */
interface Node {
  type: string;
  value?: string;
  url?: string;
  children?: Node[];
  position?: { start: { offset?: number }; end: { offset?: number } };
}

/** Each of these would drop characters: a backslash, `&amp;`, or a whole line such as `[db]: down`. */
const LOSSY = ['characterEscape', 'characterReference', 'hardBreakEscape', 'definition', 'gfmFootnoteDefinition'];

const SIGN_LENGTHS: Record<string, number> = { emphasis: 1, strong: 2 };

function isEmphasis(before: string, sign: string, inner: string, after: string): boolean {
  if (sign.startsWith('_')) return false;
  if (/[\w/\\]$/.test(before) || /^(?:[\w/]|\.\w)/.test(after)) return false;
  return sign === '*' ? !/^[./]/.test(inner) : !/^\/.*\/$/s.test(inner);
}

function asTyped(node: Node, source: string): Node[] {
  const [start, end] = [node.position?.start.offset, node.position?.end.offset];
  const children = node.children?.flatMap((child) => asTyped(child, source));
  const kept = [children ? { ...node, children } : node];
  if (start === undefined || end === undefined) return kept;
  const before = source.charAt(start - 1);
  const typed = source.slice(start, end);
  const isCall =
    node.type === 'link' && typed.startsWith('[') && /[\w\])]/.test(before) && !/^https?:/.test(node.url ?? '');
  if (isCall) return [{ type: 'text', value: typed }];
  const length = SIGN_LENGTHS[node.type];
  if (!length) return kept;
  const sign = typed.slice(0, length);
  if (isEmphasis(before, sign, typed.slice(length, -length), source.slice(end, end + 2))) return kept;
  return [{ type: 'text', value: sign }, ...(children ?? []), { type: 'text', value: sign }];
}

export const remarkAsTyped: Plugin = function () {
  const data = this.data() as { micromarkExtensions?: object[] };
  data.micromarkExtensions = [...(data.micromarkExtensions ?? []), { disable: { null: LOSSY } }];
  return (tree: Node, file: { value: unknown }) => {
    tree.children = tree.children?.flatMap((child) => asTyped(child, String(file.value)));
  };
};
