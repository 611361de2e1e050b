import type { z } from 'zod';
import { MioError } from '../../contract/errors.ts';
import { inField, WRONG_TYPE } from '../../contract/field-problems.ts';
import { decoded, encoded, isMessage, type Message, say } from '../../contract/message.ts';

export const MAX_NESTING = 100;
export const MAX_VALUES = 100_000;

/** Whatever walks the data later may recurse, and a schema keeps a complaint for every wrong value. */
function checkSize(root: unknown): void {
  let values = 0;
  function visit(value: unknown, depth: number): void {
    if (++values > MAX_VALUES) {
      throw new MioError(
        'limit_exceeded',
        say('The input holds over {limit|# value|# values}. Send less at once.', { limit: MAX_VALUES }),
      );
    }
    if (typeof value !== 'object' || value === null) return;
    // Kept in a record, it would come back as if Mio had said it.
    if (isMessage(value)) throw new MioError('invalid_input', say('No object may have both "$code" and "$values".'));
    if (depth > MAX_NESTING) {
      throw new MioError(
        'limit_exceeded',
        say('The input is nested more than {limit} levels deep.', { limit: MAX_NESTING }),
      );
    }
    for (const inner of Array.isArray(value) ? value : Object.values(value)) visit(inner, depth + 1);
  }
  visit(root, 1);
}

function lowerBound({ origin, minimum, inclusive }: z.core.$ZodIssueTooSmall): Message | undefined {
  const limit = Number(minimum);
  if (origin === 'number' || origin === 'int') {
    return inclusive === false
      ? say('must be more than {limit|#}', { limit })
      : say('must be at least {limit|#}', { limit });
  }
  if (origin !== 'string' && origin !== 'array') return undefined;
  if (limit === 1) return say('must not be empty');
  return origin === 'string'
    ? say('must have at least {limit|# character|# characters}', { limit })
    : say('must have at least {limit|# item|# items}', { limit });
}

function upperBound({ origin, maximum, inclusive }: z.core.$ZodIssueTooBig): Message | undefined {
  const limit = Number(maximum);
  if (origin === 'number' || origin === 'int') {
    return inclusive === false
      ? say('must be less than {limit|#}', { limit })
      : say('must be at most {limit|#}', { limit });
  }
  if (origin === 'string') return say('must have at most {limit|# character|# characters}', { limit });
  return origin === 'array' ? say('must have at most {limit|# item|# items}', { limit }) : undefined;
}

function typeOf(value: unknown): string {
  if (value === null || (typeof value === 'number' && !Number.isFinite(value))) return String(value);
  return Array.isArray(value) ? 'array' : typeof value;
}

function wording(issue: z.core.$ZodIssue): Message | undefined {
  switch (issue.code) {
    case 'invalid_type':
      if (issue.input === undefined) return say('is required');
      return say(WRONG_TYPE, { expected: issue.expected, received: typeOf(issue.input) });
    case 'invalid_value':
      return say('must be one of {choices|, }', { choices: issue.values.map(String) });
    case 'too_small':
      return lowerBound(issue);
    case 'too_big':
      return upperBound(issue);
    case 'invalid_format':
      return issue.format === 'datetime' ? say('Invalid ISO datetime') : undefined;
    case 'invalid_union':
      return issue.errors.length > 0 ? say('Invalid input') : undefined;
    default:
      return undefined;
  }
}

export type Issue = z.core.$ZodIssue & { problem: Message };
type Checked<Data> = { data: Data; issues?: undefined } | { issues: Issue[] };

/** Parses outside data. Each issue comes with what is wrong as a message. */
export function check<Schema extends z.ZodType>(schema: Schema, value: unknown): Checked<z.output<Schema>> {
  function error(issue: z.core.$ZodRawIssue): string | undefined {
    const message = wording(issue as z.core.$ZodIssue);
    return message && encoded(message);
  }
  // A schema seldom serves many calls, so compiling a parser for it would not pay.
  const parsed = schema.safeParse(value, { jitless: true, error });
  if (parsed.success) return { data: parsed.data };
  return { issues: parsed.error.issues.map((issue) => ({ ...issue, problem: decoded(issue.message) })) };
}

/** Parses outside data, or fails with a message that names each wrong field. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  checkSize(value);
  const checked = check(schema, value);
  if (!checked.issues) return checked.data;
  const problems = checked.issues
    .slice(0, 5)
    .map(({ path, problem }) => (path.length > 0 ? inField(path.join('.'), problem) : problem));
  throw new MioError('invalid_input', say('{problems|; }', { problems }));
}
