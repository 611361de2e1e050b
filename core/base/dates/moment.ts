import { MioError } from '../../contract/errors.ts';
import { inField } from '../../contract/field-problems.ts';
import { say } from '../../contract/message.ts';
import { DAY_MS } from '../system/time.ts';

/** From `from` up to but not including `to`, which are the same for an instant. Days begin at local midnight. */
export interface Period {
  from: number;
  to: number;
}

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const SPAN_PART = /(\d+(?:\.\d+)?) ?(?:(s)(?:ec)?|(m)(?:in)?|(h)|(d)|(w)) ?/gy;
const FURTHEST_MS = 10 * 366 * DAY_MS;

/** The seconds in `90`, `90s`, `15m` or `1h30m`. Undefined for anything else. */
export function parseSpan(text: string): number | undefined {
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  const parts = [...text.matchAll(SPAN_PART)];
  if (text === '' || parts.map(([whole]) => whole).join('') !== text) return undefined;
  return parts.reduce((sum, [, amount, ...units]) => sum + Number(amount) * (UNIT_SECONDS[units.join('')] ?? 0), 0);
}

/** `Date.parse` takes 30 February for a day in March. */
function parseIsoTime(text: string): number {
  const day = /^(\d{4}-\d\d-\d\d)[T ]\d\d:\d\d/.exec(text)?.[1];
  return day && new Date(day).toJSON()?.startsWith(day) ? Date.parse(text) : Number.NaN;
}

/** A span from now, or the ISO time that the dispatcher makes of any other date, as epoch milliseconds. */
export function parseMoment(field: string, text: string, now: number): number {
  const span = parseSpan(text.trim());
  const time = span === undefined ? parseIsoTime(text.trim()) : Math.round(now + span * 1000);
  if (Number.isNaN(time)) {
    throw new MioError(
      'invalid_input',
      inField(
        field,
        say('"{text}" is neither a span such as 90s, 15m or 2h, nor a time such as 2030-01-31T17:00.', { text }),
      ),
    );
  }
  if (time < now) throw new MioError('invalid_input', inField(field, say('{text} has already passed.', { text })));
  if (time > now + FURTHEST_MS)
    throw new MioError('invalid_input', inField(field, say('{text} is over ten years away.', { text })));
  return time;
}
