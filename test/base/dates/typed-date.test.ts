import { expect, test } from 'vitest';
import { readTypedDate } from '../../../core/base/dates/typed-date.ts';
import { sandbox } from '../../support/sandbox.ts';

const WEDNESDAY = +new Date('2026-03-11T15:00');

test.each([
  ['in 2 hours', '2026-03-11T17:00'],
  ['2 hours', '2026-03-11T17:00'],
  ['in 3 days', '2026-03-14T15:00'],
  ['30分钟后', '2026-03-11T15:30'],
  ['17:00', '2026-03-11T17:00'],
  ['9am', '2026-03-12T09:00'],
  ['tomorrow 9:00', '2026-03-12T09:00'],
  ['明天下午3点', '2026-03-12T15:00'],
  ['tonight', '2026-03-11T22:00'],
  ['monday 5pm', '2026-03-16T17:00'],
  ['2026/12/01 10:00', '2026-12-01T10:00'],
  ['friday', '2026-03-13T00:00', '2026-03-14T00:00'],
  ['Jan 5', '2027-01-05T00:00', '2027-01-06T00:00'],
])('"%s" is to come at %s', (text, from, to = from) => {
  expect(readTypedDate('deadline', text, WEDNESDAY, 'future')).toEqual({ from: +new Date(from), to: +new Date(to) });
});

test("a deadline is read in the caller's time zone, whichever the runtime has", async () => {
  const box = sandbox({ env: { TZ: 'UTC' } });
  const year = new Date().getFullYear() + 2;
  await box.invoke('watches.deadline', { deadline: '1h' });
  const watch = await box.json(['watch', 'deadline', `${year}/12/01 10:00`], { env: { TZ: 'Asia/Tokyo' } });
  expect(watch.deadlineAt).toBe(`${year}-12-01T01:00:00.000Z`);
});
