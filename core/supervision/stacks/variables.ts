import type { Env } from '../../base/system/machine.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';

/** Linux starts no program with a variable much longer. */
const LONGEST_VALUE = 100_000;

/** A bare `$NAME` is left alone, since passwords hold such things. */
const REFERENCE = /\$\$(?=\{)|\$\{(\w+)(?::-([^{}]*))?\}/g;

/** Fills in `${NAME}` and `${NAME:-fallback}`. `$${` stands for `${`. */
export function expand(text: string, known: Env, whenUnset: (name: string, reference: string) => string): string {
  let length = text.length;
  return text.replace(REFERENCE, (reference, name?: string, fallback?: string) => {
    if (name === undefined) return '$';
    const found = Object.hasOwn(known, name) ? known[name] : undefined;
    const value = (found || (fallback ?? found)) ?? whenUnset(name, reference);
    length += value.length;
    if (length <= LONGEST_VALUE) return value;
    throw new MioError(
      'limit_exceeded',
      say('With {name} filled in, a value has over {limit} characters.', { name, limit: LONGEST_VALUE }),
    );
  });
}

/** Each value sees those before it. */
export function expandInOrder(
  values: Record<string, string>,
  outer: Env,
  whenUnset: (variable: string, name: string, reference: string) => string,
): Record<string, string> {
  const known = { ...outer };
  const expanded: Record<string, string> = {};
  for (const [variable, value] of Object.entries(values)) {
    expanded[variable] = expand(value, known, (name, reference) => whenUnset(variable, name, reference));
    known[variable] = expanded[variable];
  }
  return expanded;
}

/** `API_PORT` for the process `api`. */
export const portVariable = (name: string): string => `${name.toUpperCase().replace(/\W/g, '_')}_PORT`;
