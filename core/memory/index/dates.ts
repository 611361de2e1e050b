import type { Period } from '../../base/dates/moment.ts';

type Unit = 'day' | 'week' | 'month' | 'year';
type Reader = (found: string[], now: Date, latest: Date) => Period | undefined;

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const MONTH =
  '(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\\b\\.?';
const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const DAY = '(3[01]|[12]\\d|0?[1-9])(?:st|nd|rd|th)?\\b';
const YEAR = '((?:19|20)\\d\\d)\\b';
const COUNTS = ['zero', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];
const COUNT = `(\\d{1,3}|a|${COUNTS.join('|')})`;
const UNIT = '(day|week|month|year)s?\\b';
const DAYS = { day: 1, week: 7, month: 31, year: 365 };

/** The calendar unit that lies `shift` units from the one holding `date`. Weeks begin on Monday. */
function calendar(date: Date, unit: Unit, shift = 0): Period {
  const [year, month, day] = [date.getFullYear(), date.getMonth(), date.getDate()];
  const start = (step: number): number => {
    if (unit === 'year') return +new Date(year + step, 0);
    if (unit === 'month') return +new Date(year, month + step);
    return +new Date(year, month, unit === 'day' ? day + step : day - ((date.getDay() + 6) % 7) + 7 * step);
  };
  return { from: start(shift), to: start(shift + 1) };
}

function named(latest: Date, year: string | undefined, month = '', day?: string): Period | undefined {
  const index = /^\d/.test(month) ? Number(month) - 1 : MONTHS.indexOf(month.slice(0, 3));
  const inYear = (number: number) => calendar(new Date(number, index, Number(day ?? 1)), day ? 'day' : 'month');
  const first = inYear(year ? Number(year) : latest.getFullYear());
  const period = year || first.from <= +latest ? first : inYear(latest.getFullYear() - 1);
  // The 31st of a short month would roll over.
  return new Date(period.from).getMonth() === index ? period : undefined;
}

function toCount(word = ''): number {
  return word === 'a' ? 1 : Math.max(COUNTS.indexOf(word), Number(word) || 0);
}

const READERS: [pattern: string, read: Reader][] = [
  [`\\b${YEAR}-(0[1-9]|1[0-2])(?:-([0-3]\\d))?\\b`, ([year, month, day], _, latest) => named(latest, year, month, day)],
  [
    '(?:(\\d{4})年)?(1[0-2]|0?[1-9])月(?:([0-3]?\\d)[日号])?',
    ([year, month, day], _, latest) => named(latest, year, month, day),
  ],
  [
    `\\b(?!\\d+ may [a-z])${DAY} (?:of )?${MONTH}(?:,? ?${YEAR})?`,
    ([day, month, year], _, latest) => named(latest, year, month, day),
  ],
  [`\\b${MONTH} ${DAY}(?:,? ?${YEAR})?`, ([month, day, year], _, latest) => named(latest, year, month, day)],
  [`\\b${MONTH},? ${YEAR}`, ([month, year], _, latest) => named(latest, year, month)],
  // A bare "may" or "march" is more often a verb.
  [
    `\\b(?:in|during|from|since|last|early|late|mid|(?:end|start|beginning|middle|week) of)[ -]${MONTH}`,
    ([month], _, latest) => named(latest, undefined, month),
  ],
  [`\\b(?:in|during|since) ${YEAR}`, ([year]) => calendar(new Date(Number(year), 0), 'year')],
  [`\\b${COUNT} ${UNIT} ago\\b`, ([count, unit], now) => calendar(now, unit as Unit, -toCount(count))],
  [
    `\\b(?:last|past) ${COUNT} ${UNIT}`,
    ([count, unit], now) => ({ from: calendar(now, unit as Unit, -toCount(count)).from, to: +now + 1 }),
  ],
  [`\\bpast ${UNIT}`, ([unit], now) => ({ from: calendar(now, 'day', -DAYS[unit as Unit]).from, to: +now + 1 })],
  [
    `\\b(?:couple(?: of)?|few|several) ${UNIT} ago\\b`,
    ([unit], now) => ({ from: calendar(now, unit as Unit, -5).from, to: calendar(now, unit as Unit, -2).to }),
  ],
  [`\\b(this|last) ${UNIT}`, ([which, unit], now) => calendar(now, unit as Unit, which === 'last' ? -1 : 0)],
  [
    `\\b(?:on|last|since) (${WEEKDAYS.join('|')})\\b`,
    ([name = ''], now) => calendar(now, 'day', -((now.getDay() - WEEKDAYS.indexOf(name) + 7) % 7 || 7)),
  ],
  ['(\\d{1,3}) ?天前', ([count], now) => calendar(now, 'day', -Number(count))],
  ['(去|今)年', ([which], now) => calendar(now, 'year', which === '去' ? -1 : 0)],
  ['\\bday before yesterday\\b|前天', (_, now) => calendar(now, 'day', -2)],
  ['\\b(?:yesterday|last night)\\b|昨[天日晚]', (_, now) => calendar(now, 'day', -1)],
  ['\\b(?:today|this (?:morning|afternoon))\\b|今[天日]', (_, now) => calendar(now, 'day')],
  [
    '(上|本|这)个?(周|星期|月)',
    ([which, unit], now) => calendar(now, unit === '月' ? 'month' : 'week', which === '上' ? -1 : 0),
  ],
];

interface Dated {
  period: Period;
  /** The part of the text that names it. */
  words: string;
}

/** Spares most texts the readers, whose patterns take milliseconds to compile. */
const MAY_NAME_TIME = new RegExp(
  `\\d|day|week|month|year|night|morning|noon|\\b(?:${MONTHS.join('|')})|[年月周期天日晚]`,
  'i',
);
/** Looks ahead, since "from Redis to SQS" must not use up a range that follows it. */
const RANGE = /\b(?=((?:between|from) (.{3,20}?) (?:and|to|until|through) )(.{3,30}))/gi;
const MAX_RANGES_TRIED = 5;

export const mayNameTime = (text: string) => MAY_NAME_TIME.test(text);

function findSingle(text: string, now: number, latest: number): Dated | undefined {
  for (const [pattern, read] of READERS) {
    const found = new RegExp(pattern, 'i').exec(text);
    if (!found) continue;
    const groups = found.slice(1).map((group) => group?.toLowerCase());
    const period = read(groups, new Date(now), new Date(latest));
    if (!period) continue;
    const start = /\bsince $/i.test(text.slice(0, found.index)) ? found.index - 'since '.length : found.index;
    const words = text.slice(start, found.index + found[0].length);
    return { period: /^since/i.test(words) ? { from: period.from, to: now + 1 } : period, words };
  }
  return undefined;
}

/** The period that a text begins with. There a bare month or weekday is a date too. */
function leading(text: string, now: number, latest: number): Dated | undefined {
  const found = findSingle(`in ${text}`, now, latest) ?? findSingle(`on ${text}`, now, latest);
  const words = found?.words.replace(/^[io]n /, '') ?? '';
  return found && text.startsWith(words) ? { period: found.period, words } : undefined;
}

/** An end without a year is the first such date from the start on, even one still to come. */
function rangeEnd(text: string, start: Dated | undefined, now: number, latest: number): Dated | undefined {
  if (/^now\b/i.test(text)) return { period: calendar(new Date(now), 'day'), words: text.slice(0, 'now'.length) };
  if (!start) return leading(text, now, latest);
  const from = new Date(start.period.from);
  return leading(text, now, from.setFullYear(from.getFullYear() + 1) - 1);
}

/** In "from 3 May to 9 May 2025", the first date takes its year from the second. */
function findRange(text: string, now: number, latest: number): Dated | undefined {
  for (const [, opening = '', start = '', rest = ''] of [...text.matchAll(RANGE)].slice(0, MAX_RANGES_TRIED)) {
    const last = rangeEnd(rest, leading(start, now, latest), now, latest);
    const first = last && leading(start, now, last.period.to - 1);
    // "From 1920 to 2048" is a width.
    if (first && first.period.from < last.period.to && last.period.from < calendar(new Date(now), 'year', 1).to) {
      return { period: { from: first.period.from, to: last.period.to }, words: opening + last.words };
    }
  }
  return undefined;
}

/** The first period that a text names. A date without a year is the last such date up to `latest`. */
export function findPeriod(text: string, now: number, latest = now): Dated | undefined {
  return findRange(text, now, latest) ?? findSingle(text, now, latest);
}
