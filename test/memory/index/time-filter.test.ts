import { expect, test } from 'vitest';
import { readTimeFilter } from '../../../core/memory/index/time-filter.ts';

const WEDNESDAY = +new Date('2026-03-11T15:00');
const local = (time) => +new Date(time.includes('T') ? time : `${time}T00:00`);

test.each([
  ...['2026-03-01', '2026/03/01', '2026.3.1', '20260301', '２０２６/０３/０１', '2026年3月1日', '3月1号', '三月一日']
    .concat('1 March 2026', 'March 1st, 2026', 'Mar 1', '01-Mar-2026', 'Sun, 1 Mar 2026')
    .map((text) => [text, '2026-03-01', '2026-03-02']),
  ['25/12/2025', '2025-12-25', '2025-12-26'],
  ['12/25/2025', '2025-12-25', '2025-12-26'],
  ['25.12.2025', '2025-12-25', '2025-12-26'],
  ['7/25', '2025-07-25', '2025-07-26'],
  ['Dec 1', '2025-12-01', '2025-12-02'],
  ['2026/02', '2026-02-01', '2026-03-01'],
  ['January', '2026-01-01', '2026-02-01'],
  ['2025', '2025-01-01', '2026-01-01'],
  ['last week', '2026-03-02', '2026-03-09'],
  ['last monday', '2026-03-09', '2026-03-10'],
  ['friday', '2026-03-06', '2026-03-07'],
  ['上周一', '2026-03-02', '2026-03-03'],
  ['三天前', '2026-03-08', '2026-03-09'],
  ['Yesterday', '2026-03-10', '2026-03-11'],
  ...['3h', '180m', '3 hours', '3 hours ago', '3小时前'].map((text) => [text, '2026-03-11T12:00']),
  ['36h', '2026-03-10T03:00'],
  ['9am', '2026-03-11T09:00'],
  ['17:00', '2026-03-10T17:00'],
  ['yesterday 5pm', '2026-03-10T17:00'],
  ['Aug 1 10:30', '2025-08-01T10:30'],
  ['2026/03/01 10:30', '2026-03-01T10:30'],
  ['2026年3月1日 10:30', '2026-03-01T10:30'],
  ['2026-03-01T10:00:00.123Z', '2026-03-01T10:00:00.123Z'],
  ['2026-03-01 10:00 +0800', '2026-03-01T02:00Z'],
  ['Sun Mar 1 10:00:00 2026 +0100', '2026-03-01T09:00Z'],
])('"%s" begins at %s', async (text, from, to = from) => {
  expect(await readTimeFilter({ since: text, until: text }, WEDNESDAY)).toEqual({
    since: local(from),
    until: local(to),
  });
});

test.each([
  ...['01/12/2026', '1.12.2026', '1-12-2026 10:00', '3/4', '25/12/01'].map((text) => [text, 'ambiguous']),
  ...[
    '2026-02-30',
    '2026/02/30',
    '2026-13-01',
    '2026-02-30T10:00Z',
    '31/02/2026',
    '2026年2月30日',
    'Feb 30',
    'Dec 45',
  ].map((text) => [text, 'not in the calendar']),
  ['yesterday or so', 'only "yesterday" was understood'],
  ['2026-03-01 banana', 'only "2026-03-01" was understood'],
  ['Mar 1 - Mar 5', 'range'],
  ...['soon', '7', '1772359200', '30 February 2026'].map((text) => [text, 'is not']),
])('"%s" is refused', async (since, cause) => {
  await expect(readTimeFilter({ since }, WEDNESDAY)).rejects.toThrow(new RegExp(`^since: "${since}".*${cause}`));
});

test('an end without a year follows the start, and none may come before it', async () => {
  expect((await readTimeFilter({ since: 'Mar 1', until: 'Mar 31' }, WEDNESDAY)).until).toBe(local('2026-04-01'));
  await expect(readTimeFilter({ since: '1d', until: '7d' }, WEDNESDAY)).rejects.toThrow('"7d" is before "1d"');
});
