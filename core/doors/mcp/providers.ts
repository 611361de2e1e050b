// What models and their providers do to every tool's arguments, handled once for all tools.
import { z } from 'zod';
import { parsePayload } from '../../agents/hooks/payload.ts';
import { isObject } from '../../base/system/objects.ts';

type Field = z.core.JSONSchema.JSONSchema;

/** Vertex refuses a whole request for one union beside a description. So one form is listed, and the others are still taken. */
export function suitEveryProvider(field: Field): void {
  const forms = (field.anyOf ?? field.oneOf)?.filter(({ type }) => type !== 'null');
  if (!forms) return;
  delete field.anyOf;
  delete field.oneOf;
  Object.assign(field, { ...(forms.find(({ type }) => type === 'array') ?? forms[0]), ...field });
}

const isBlank = (value: unknown): boolean =>
  value === null || value === '' || (Array.isArray(value) && value.every(isBlank));

/** Zero has a sense of its own only where the schema says `.min(0)`. Where any JSON is taken, an empty value is a value. */
function isFiller(value: unknown, field: Field): boolean {
  if ((field.anyOf ?? [field]).some(({ type }) => !type)) return false;
  return isBlank(value) || (value === 0 && field.minimum !== 0);
}

/** Some models fill in every optional argument where they mean none, and some write an object as its JSON text. */
export function meantArguments(schema: z.ZodType, given: Record<string, unknown>): Record<string, unknown> {
  const { properties = {}, required = [] } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  const entries = Object.entries(given).flatMap(([name, value]) => {
    const field = isObject(properties[name]) ? properties[name] : undefined;
    if (field && !required.includes(name) && isFiller(value, field)) return [];
    const isSpelledOut =
      field?.type === 'object' && typeof value === 'string' && Object.keys(parsePayload(value)).length > 0;
    return [[name, isSpelledOut ? parsePayload(value) : value]];
  });
  return Object.fromEntries(entries);
}
