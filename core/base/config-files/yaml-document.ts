import { type Document, isCollection, isPair, parseDocument, YAMLParseError } from 'yaml';

/** A template's `{{name}}` is a map with a map as its key. The library's time doubles with each such level. */
const MAX_KEYS_IN_KEYS = 4;

/** The offset of the first key that lies too deep in other keys. */
function overnestedKey(node: unknown, depth: number): number | undefined {
  if (isPair(node)) return overnestedKey(node.key, depth + 1) ?? overnestedKey(node.value, depth);
  if (!isCollection(node)) return undefined;
  if (depth > MAX_KEYS_IN_KEYS) return node.range?.[0] ?? 0;
  for (const item of node.items) {
    const offset = overnestedKey(item, depth);
    if (offset !== undefined) return offset;
  }
  return undefined;
}

type Options = Parameters<typeof parseDocument>[1];

function refused(offset: number, message: string): Document.Parsed {
  const document = parseDocument('');
  document.errors.push(new YAMLParseError([offset, offset + 1], 'RESOURCE_EXHAUSTION', message));
  return document;
}

/** A document that is safe to turn into values. One that would not be is empty, and has an error. */
export function parseYaml(text: string, options: Options): Document.Parsed {
  try {
    const document = parseDocument(text, { prettyErrors: false, ...options });
    const offset = overnestedKey(document.contents, 0);
    return offset === undefined
      ? document
      : refused(offset, `Keys are nested in keys more than ${MAX_KEYS_IN_KEYS} deep`);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return refused(0, 'It is nested too deeply');
  }
}
