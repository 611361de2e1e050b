import { expect, test } from 'vitest';
import { findPeriod, mayNameTime } from '../../../core/memory/index/dates.ts';

const local = (date) => +new Date(`${date}T00:00`);
const WEDNESDAY = +new Date('2026-03-11T15:00');

test.each([
  ['what broke yesterday', '2026-03-10', '2026-03-11'],
  ['the fix from last week', '2026-03-02', '2026-03-09'],
  ['two months ago', '2026-01-01', '2026-02-01'],
  ['on Monday', '2026-03-09', '2026-03-10'],
  ['last Wednesday', '2026-03-04', '2026-03-05'],
  ['in May', '2025-05-01', '2025-06-01'],
  ['in February', '2026-02-01', '2026-03-01'],
  ['3rd of June, 2023', '2023-06-03', '2023-06-04'],
  ['on Dec 31', '2025-12-31', '2026-01-01'],
  ['October 2024', '2024-10-01', '2024-11-01'],
  ['2026-02-28', '2026-02-28', '2026-03-01'],
  ['a few days ago', '2026-03-06', '2026-03-10'],
  ['3天前', '2026-03-08', '2026-03-09'],
  ['去年', '2025-01-01', '2026-01-01'],
  ['上周的改动', '2026-03-02', '2026-03-09'],
  ['between August 11 and August 15 2023', '2023-08-11', '2023-08-16'],
  ['from November to February, what changed', '2025-11-01', '2026-03-01'],
  ['from 2026-01-05 until yesterday', '2026-01-05', '2026-03-11'],
  ['between Friday and Monday', '2026-03-06', '2026-03-10'],
  ['between March 1 and March 31', '2026-03-01', '2026-04-01'],
  ['from January to June', '2026-01-01', '2026-07-01'],
  ['from Dec 28 to Jan 3', '2025-12-28', '2026-01-04'],
  ['from May 3 2024 to May 9', '2024-05-03', '2024-05-10'],
  ['from Feb 29 to March 3 2024', '2024-02-29', '2024-03-04'],
  ['the move from Redis to SQS between Feb 1 and Feb 9', '2026-02-01', '2026-02-10'],
  ['from Feb 1 until now', '2026-02-01', '2026-03-12'],
  ['the move from Redis to SQS in May', '2025-05-01', '2025-06-01'],
  ['the second week of November', '2025-11-01', '2025-12-01'],
  ['this afternoon', '2026-03-11', '2026-03-12'],
  ['上个星期', '2026-03-02', '2026-03-09'],
  ['2025年5月20日', '2025-05-20', '2025-05-21'],
])('"%s" runs from %s to %s', (text, from, to) => {
  expect(mayNameTime(text)).toBe(true);
  expect(findPeriod(text, WEDNESDAY)?.period).toEqual({ from: local(from), to: local(to) });
});

test.each([
  ['since Monday', '2026-03-09'],
  ['since last week', '2026-03-02'],
  ['since February', '2026-02-01'],
  ['in the past week', '2026-03-04'],
])('"%s" runs from %s until now', (text, from) => {
  expect(findPeriod(text, WEDNESDAY)?.period).toEqual({ from: local(from), to: WEDNESDAY + 1 });
});

test.each([
  'it may fail',
  'step 2 may fail',
  'in decimal',
  'port 2024',
  'in marketing',
  'Feb 39',
  '2026-02-31',
  'from 18 to 20',
  'from 1920 to 2048',
  'between marketing and mayhem',
])('"%s" names no time', (text) => {
  expect(findPeriod(text, WEDNESDAY)).toBeUndefined();
});
