import { parseSpan } from '../../base/dates/moment.ts';
import { readTypedDate } from '../../base/dates/typed-date.ts';
import type { Operation } from '../../contract/operation.ts';

/** The schemas refuse more. */
const MAX_LENGTH = 100;

/**
 * Turns an operation's typed moment into an ISO time. That is done in the caller's process, since the runtime may have
 * been started in another time zone. A span stays, so that a repeated request is the same request.
 */
export function withExactMoment(
  { field, end }: NonNullable<Operation['moment']>,
  input: unknown,
  now: number,
): unknown {
  const typed: unknown = Object(input)[field];
  if (typeof typed !== 'string' || !typed || typed.length > MAX_LENGTH) return input;
  if (parseSpan(typed.trim()) !== undefined || /^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(typed)) return input;
  return { ...Object(input), [field]: new Date(readTypedDate(field, typed, now, 'future')[end]).toISOString() };
}
