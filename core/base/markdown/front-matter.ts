import { parseDocument } from 'yaml';
import { isObject } from '../system/objects.ts';

const FRONT_MATTER = /^---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)/s;

/** Front matter that does not parse still gives the fields before its `fault`. */
export function withoutFrontMatter(markdown: string): {
  fields: Record<string, unknown>;
  body: string;
  fault?: string;
} {
  const text = markdown.replace(/\r\n?/g, '\n');
  const found = FRONT_MATTER.exec(text);
  if (!found || !/^[\w-]+:/m.test(found[1] ?? '')) return { fields: {}, body: text };
  const document = parseDocument(found[1] ?? '', { prettyErrors: false, logLevel: 'error' });
  const fields: unknown = document.toJS();
  const fault = document.errors[0]?.message;
  return { fields: isObject(fields) ? fields : {}, body: text.slice(found[0].length), ...(fault && { fault }) };
}
