import { locale } from './language.ts';

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
] as const;

/** Making a formatter costs far more than using one, and lists format hundreds of values. */
function byLocale<Formatter>(make: (locale: string) => Formatter): () => Formatter {
  const made = new Map<string, Formatter>();
  return () => {
    const formatter = made.get(locale()) ?? make(locale());
    made.set(locale(), formatter);
    return formatter;
  };
}

const dateFormat = (options: Intl.DateTimeFormatOptions) => byLocale((name) => new Intl.DateTimeFormat(name, options));
const numberFormat = (options: Intl.NumberFormatOptions) => byLocale((name) => new Intl.NumberFormat(name, options));

const plain = numberFormat({});
const compact = numberFormat({ notation: 'compact', maximumFractionDigits: 1 });
const percent = numberFormat({ style: 'percent' });
const megabytes = numberFormat({ style: 'unit', unit: 'megabyte', maximumFractionDigits: 1 });
const relative = byLocale((name) => new Intl.RelativeTimeFormat(name, { style: 'narrow' }));
const present = byLocale((name) => new Intl.RelativeTimeFormat(name, { numeric: 'auto' }));
const dayOfYear = dateFormat({ month: 'short', day: 'numeric' });
const date = dateFormat({ dateStyle: 'medium' });
const dateTime = dateFormat({ dateStyle: 'medium', timeStyle: 'short' });
const exactTime = dateFormat({ dateStyle: 'medium', timeStyle: 'medium' });
const month = dateFormat({ month: 'short' });
const spans = UNITS.map(([unit, size]) => ({
  size,
  format: numberFormat({ style: 'unit', unit, unitDisplay: 'narrow' }),
}));

export const formatNumber = (value: number): string => plain().format(value);
export const formatCompact = (value: number): string => compact().format(value);
export const formatPercent = (share: number): string => percent().format(share);
export const formatDate = (day: Date): string => date().format(day);
export const formatDateTime = (time: string | number): string => dateTime().format(new Date(time));
export const formatExactTime = (time: string): string => exactTime().format(new Date(time));
export const formatMonth = (day: Date): string => month().format(day);
export const formatBytes = (bytes: number): string => megabytes().format(bytes / 1e6);

/** An English count with its noun: "1 job", "1,200 jobs". */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${formatNumber(count)} ${count === 1 ? one : many}`;
}

/** "5m ago" or "in 2h" within a week, and the date beyond. */
export function formatRelative(time: string, now: number): string {
  const then = new Date(time);
  const seconds = (then.getTime() - now) / 1000;
  if (Math.abs(seconds) >= 7 * 86_400) {
    return (then.getFullYear() === new Date(now).getFullYear() ? dayOfYear : date)().format(then);
  }
  if (Math.abs(seconds) < 60) return present().format(0, 'second');
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? UNITS[3];
  return relative().format(seconds > 0 ? Math.round(seconds / size) : Math.trunc(seconds / size), unit);
}

/** The two largest units: "2h 5m", "40s". */
export function formatDuration(seconds: number): string {
  let rest = Math.max(0, Math.round(seconds));
  const parts = spans.map(({ size, format }) => {
    const amount = Math.floor(rest / size);
    rest %= size;
    return { amount, format };
  });
  const first = parts.findIndex(({ amount }) => amount > 0);
  const shown = first < 0 ? parts.slice(-1) : parts.slice(first, first + 2).filter(({ amount }) => amount > 0);
  return shown.map(({ amount, format }) => format().format(amount)).join(' ');
}

export function secondsBetween(from: string, to: string | number): number {
  return (new Date(to).getTime() - new Date(from).getTime()) / 1000;
}
