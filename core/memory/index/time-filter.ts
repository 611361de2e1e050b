import { type Period, parseSpan } from '../../base/dates/moment.ts';
import { inPlainSpelling } from '../../base/dates/spelling.ts';
import { MioError } from '../../contract/errors.ts';
import { inField } from '../../contract/field-problems.ts';
import { say } from '../../contract/message.ts';
import { findPeriod } from './dates.ts';

/** An age, then the periods that a query can name too, such as a calendar week, then any other date. */
async function readPeriod(field: string, typed: string, now: number, latest = now): Promise<Period> {
  const text = inPlainSpelling(typed);
  // A bare number is a year, if anything.
  const age = /^[\d.]+$/.test(text) ? undefined : parseSpan(text);
  if (age !== undefined) return { from: now - age * 1000, to: now - age * 1000 };
  const named = findPeriod(`in ${text}`, now, latest);
  if (named?.words.endsWith(text)) return named.period;
  const { readTypedDate } = await import('../../base/dates/typed-date.ts');
  return readTypedDate(field, typed, now, 'past');
}

/** A day, week or month counts whole at either end. */
export async function readTimeFilter(
  typed: { since?: string | undefined; until?: string | undefined },
  now: number,
): Promise<{ since: number | undefined; until: number | undefined }> {
  const since = typed.since ? (await readPeriod('since', typed.since, now)).from : undefined;
  let until = typed.until ? (await readPeriod('until', typed.until, now)).to : undefined;
  if (typed.until && since !== undefined && until !== undefined && until < since) {
    // From "Dec 1" until "Dec 31", typed in mid-December.
    const yearOn = new Date(since).setFullYear(new Date(since).getFullYear() + 1);
    until = (await readPeriod('until', typed.until, now, yearOn - 1)).to;
    if (until < since)
      throw new MioError(
        'invalid_input',
        inField('until', say('"{until}" is before "{since}".', { until: typed.until, since: typed.since })),
      );
  }
  return { since, until };
}
