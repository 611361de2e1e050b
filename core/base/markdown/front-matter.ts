import { messageOf } from '../../contract/errors.ts';
import { parseYaml } from '../config-files/yaml-document.ts';
import { isObject } from '../system/objects.ts';

const FRONT_MATTER = /^---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)/s;

/** Front matter that does not parse still gives its `fault`, the body, and what it can of the fields. */
export function withoutFrontMatter(markdown: string): {
  fields: Record<string, unknown>;
  body: string;
  fault?: string;
} {
  const text = markdown.replace(/\r\n?/g, '\n');
  const found = FRONT_MATTER.exec(text);
  if (!found || !/^[\w-]+:/m.test(found[1] ?? '')) return { fields: {}, body: text };
  const document = parseYaml(found[1] ?? '', { logLevel: 'error' });
  const body = text.slice(found[0].length);
  try {
    const fields: unknown = document.toJS();
    const fault = document.errors[0]?.message;
    return { fields: isObject(fields) ? fields : {}, body, ...(fault && { fault }) };
  } catch (error) {
    // To YAML, the `*.ts` of a rule's `globs: *.ts` is an alias.
    return { fields: {}, body, fault: messageOf(error) };
  }
}
