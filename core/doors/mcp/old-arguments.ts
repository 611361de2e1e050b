import { z } from 'zod';
import { isObject } from '../../base/system/objects.ts';

type Field = z.core.JSONSchema.JSONSchema;

/** Free text, which the old server stored in whatever shape it came. */
const REMARKS = new Set(['context', 'notes', 'summary', 'verification']);

function reshape(name: string, value: unknown): unknown {
  if (name === 'tags' && typeof value === 'string') return value.split(',');
  return REMARKS.has(name) && typeof value !== 'string' ? JSON.stringify(value) : value;
}

function loosen(value: unknown, field: Field): unknown {
  if (field.type === 'boolean') return value === 'true' ? true : value === 'false' ? false : value;
  if (field.type === 'array') {
    const items: unknown = typeof value === 'string' ? [value] : value;
    return Array.isArray(items) ? items.map((item) => loosen(item, { type: 'string' })).filter(Boolean) : items;
  }
  if (field.type === 'integer' || field.type === 'number') {
    const number = typeof value === 'string' ? Number(value) : value;
    if (typeof number !== 'number' || Number.isNaN(number)) return value;
    if (number <= 0) return undefined;
    return Math.min(field.type === 'integer' ? Math.ceil(number) : number, field.maximum ?? number);
  }
  if (field.type !== 'string') return value;
  const text = typeof value === 'number' ? String(value) : value;
  if (typeof text !== 'string') return text;
  return (field.enum ? text.toLowerCase() : text).trim() || undefined;
}

/**
 * Takes arguments as mio-agent-runtime did: unknown and empty ones are ignored, `"true"` and `"5"` are read as
 * meant, and a limit that is too high is lowered.
 */
export function withOldLeniency(schema: z.ZodType): z.ZodType {
  return z.preprocess((input) => {
    if (!isObject(input)) return input;
    const { properties = {} } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
    const entries = Object.entries(properties).map(([name, field]) => {
      return [name, loosen(reshape(name, input[name] ?? undefined), field as Field)];
    });
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }, schema);
}
