import type { z } from 'zod';
import { MioError } from '../../contract/errors.ts';
import { plural } from '../system/text.ts';

export const MAX_NESTING = 100;
export const MAX_VALUES = 100_000;

/** Whatever walks the data later may recurse, and a schema keeps a complaint for every wrong value. */
function checkSize(root: unknown): void {
  let values = 0;
  function visit(value: unknown, depth: number): void {
    if (++values > MAX_VALUES) {
      throw new MioError('limit_exceeded', `The input holds over ${plural(MAX_VALUES, 'value')}. Send less at once.`);
    }
    if (typeof value !== 'object' || value === null) return;
    if (depth > MAX_NESTING) {
      throw new MioError('limit_exceeded', `The input is nested more than ${MAX_NESTING} levels deep.`);
    }
    for (const inner of Array.isArray(value) ? value : Object.values(value)) visit(inner, depth + 1);
  }
  visit(root, 1);
}

function bound(origin: string, relation: string, limit: number | bigint): string | undefined {
  if (origin === 'number' || origin === 'int') return `must be ${relation} ${limit.toLocaleString('en')}`;
  const unit = { string: 'character', array: 'item' }[origin];
  return unit && `must have ${relation} ${plural(Number(limit), unit)}`;
}

/** Undefined leaves zod's own wording. */
export function wording(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined ? 'is required' : undefined;
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}`;
    case 'too_small':
      if (issue.minimum === 1 && (issue.origin === 'string' || issue.origin === 'array')) return 'must not be empty';
      return bound(issue.origin, issue.inclusive === false ? 'more than' : 'at least', issue.minimum);
    case 'too_big':
      return bound(issue.origin, issue.inclusive === false ? 'less than' : 'at most', issue.maximum);
    default:
      return undefined;
  }
}

/** Parses outside data, or fails with a message that names each wrong field. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  checkSize(value);
  const parsed = schema.safeParse(value, {
    // A schema seldom serves many calls, so compiling a parser for it would not pay.
    jitless: true,
    error: wording,
  });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message));
  throw new MioError('invalid_input', problems.join('; '));
}
