// A date or time as a person types it. Import this lazily: the library takes tens of milliseconds to load.

import type { ParsedResult } from 'chrono-node';
import { GB as british, casual as english } from 'chrono-node/en';
import { casual as chinese } from 'chrono-node/zh';
import { MioError } from '../../contract/errors.ts';
import { inField } from '../../contract/field-problems.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';
import type { Period } from './moment.ts';
import { inPlainSpelling } from './spelling.ts';

/** Where a date that leaves out its year, or a time its day, is looked for. */
type Direction = 'past' | 'future';

const EXAMPLES = {
  past: say('2026-05-01, 7d, "3 hours ago" or "last week"'),
  future: say('15m, 2h, "tomorrow 9:00" or 2030-01-31T17:00'),
};
const TIMES_OF_DAY = ['morning', 'afternoon', 'evening', 'tonight'].map((name) => `casualReference/${name}`);

const isRelative = (result: ParsedResult): boolean => result.tags().has('result/relativeDate');

/** The library lets digits trade places until they fit: 2026-13-01 would be 13 January, and "Feb 30" the year 2030. */
function isStretched(result: ParsedResult): boolean {
  const { start, text } = result;
  const month = /^\d{4}-(\d+)-/.exec(text)?.[1];
  if (month) return Number(month) !== start.get('month');
  return start.isCertain('year') && !start.isCertain('day') && /\d/.test(text) && !/\d{4}/.test(text);
}

/** The library picks the nearest date that fits, on either side of now. */
function periodOf(result: ParsedResult, now: number, direction: Direction): Period {
  const { start } = result;
  const isInstant =
    start.isCertain('hour') ||
    (direction === 'future' &&
      (isRelative(result) || TIMES_OF_DAY.some((tag) => result.tags().has(tag)) || /[午晚早]/.test(result.text)));
  const isMonth = start.isCertain('month') && !start.isCertain('day');
  const shifted = (steps: number): Period => {
    const from = start.date();
    if (start.isCertain('month')) from.setFullYear(from.getFullYear() + steps);
    else from.setDate(from.getDate() + steps * (start.isCertain('weekday') ? 7 : 1));
    if (isInstant) return { from: +from, to: +from };
    const [year, month, day] = [from.getFullYear(), from.getMonth(), from.getDate()];
    if (isMonth) return { from: +new Date(year, month), to: +new Date(year, month + 1) };
    return { from: +new Date(year, month, day), to: +new Date(year, month, day + 1) };
  };
  const nearest = shifted(0);
  if (start.isCertain('year') || isRelative(result) || /\b(?:last|next)\b|[前后内]/i.test(result.text)) return nearest;
  if (direction === 'past') return nearest.from > now ? shifted(-1) : nearest;
  return nearest.to < now ? shifted(1) : nearest;
}

/** Refuses, in the name of `field`, what could mean two days, names none, or is only partly understood. */
export function readTypedDate(field: string, typed: string, now: number, direction: Direction): Period {
  const refusal = (problem: Message) =>
    new MioError(
      'invalid_input',
      inField(field, say('"{typed}" {problem}. Try {examples}.', { typed, problem, examples: EXAMPLES[direction] })),
    );
  const text = inPlainSpelling(typed);
  const spellings = [text, direction === 'past' ? `${text} ago` : `in ${text}`];
  const readings = spellings.flatMap((spelling) =>
    [english, british, chinese].flatMap((reader) =>
      reader.parse(spelling, new Date(now)).map((result) => ({ result, isWhole: result.text === spelling })),
    ),
  );
  const [result, other] = readings.filter(({ isWhole }) => isWhole).map((reading) => reading.result);
  if (!result || (isStretched(result) && !isRelative(result))) {
    if (result || /^\d+[-/.年]\d+[-/.月]\d+日?(?:[T ][\d:]+Z?)?$/.test(text))
      throw refusal(say('is not in the calendar'));
    const part = readings.find((reading) => text.includes(reading.result.text))?.result.text;
    throw refusal(part ? say('is not a time: only "{part}" was understood', { part }) : say('is not a time'));
  }
  if (result.end) throw refusal(say('is a range, where one time is needed'));
  const hasShortYear = /(?<![\d:./-])\d\d?([-/.])\d\d?\1\d\d(?!\d)/.test(text);
  const hasTwoOrders = /\d[-/.]\d/.test(text) && other && +other.start.date() !== +result.start.date();
  if (hasShortYear || hasTwoOrders)
    throw refusal(say('is ambiguous, since countries order day, month and year differently'));
  return periodOf(result, now, direction);
}
