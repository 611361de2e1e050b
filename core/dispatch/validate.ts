import type { z } from 'zod';
import { MioError } from '../contract/errors.ts';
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

/** Parses outside data, or fails with a message that names each wrong field. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  checkSize(value);
  const parsed = schema.safeParse(value, {
    // Each schema is made for one call, so compiling a parser for it would never pay.
    jitless: true,
    error: (issue) => (issue.code === 'invalid_type' && issue.input === undefined ? 'is required' : undefined),
  });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message));
  throw new MioError('invalid_input', problems.join('; '));
}
