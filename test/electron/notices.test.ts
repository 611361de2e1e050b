import { expect, test } from 'vitest';
import { deservesNotice, NoticeQueue, notificationBody } from '../../electron/notices.ts';
import { wordsFor } from '../../electron/words.ts';

const words = wordsFor('system', 'en-GB');
const event = (sourceId, type = 'match', more = {}) => ({
  type,
  source: 'job',
  sourceId,
  sourceName: sourceId,
  text: 'a line',
  count: 1,
  data: {},
  ...more,
});
const titles = (queue, now) => queue.take(words, now).map(({ title }) => title);

test('a match and an exit each get a notice that leads to the job', () => {
  const queue = new NoticeQueue();
  queue.add(event('build'));
  queue.add(event('build', 'exit', { data: { status: 'exited', exitCode: 2 } }));
  expect(queue.take(words, 0)).toEqual([
    { title: 'build matched', body: 'a line', route: { page: 'processes', id: 'build' } },
    { title: 'build failed', body: 'a line', route: { page: 'processes', id: 'build' } },
  ]);
});

test('repeats are held and counted, not dropped', () => {
  const queue = new NoticeQueue();
  queue.add(event('web'));
  expect(titles(queue, 0)).toEqual(['web matched']);
  queue.add(event('web', 'match', { count: 40 }));
  queue.add(event('web'));
  expect(titles(queue, 1000)).toEqual([]);
  expect(titles(queue, 15_000)).toEqual(['web matched (×41)']);
  expect(queue.isEmpty).toBe(true);
});

test('many sources at once become one notice that opens the inbox', () => {
  const queue = new NoticeQueue();
  for (let job = 0; job < 30; job++) queue.add(event(`job${job}`));
  expect(queue.take(wordsFor('zh-CN', 'en'), 0)).toMatchObject([{ title: '30 条新事件', route: { page: 'inbox' } }]);
});

test.each([
  [{}, '12:00', true],
  [{ mutedEvents: ['match'] }, '12:00', false],
  [{ mutedEvents: ['exit'] }, '12:00', true],
  [{ mutedUntil: new Date('2026-03-14T13:00').toISOString() }, '12:00', false],
  [{ mutedUntil: new Date('2026-03-14T13:00').toISOString() }, '13:01', true],
  [{ quietHours: { from: '22:00', to: '07:00' } }, '23:30', false],
  [{ quietHours: { from: '22:00', to: '07:00' } }, '06:59', false],
  [{ quietHours: { from: '22:00', to: '07:00' } }, '07:00', true],
  [{ quietHours: { from: '12:00', to: '13:00' } }, '12:30', false],
])('with %j at %s a notice is due: %s', (muting, time, expected) => {
  const settings = { mutedEvents: [], mutedUntil: null, quietHours: null, ...muting };
  expect(deservesNotice(event('web'), settings, new Date(`2026-03-14T${time}`).getTime())).toBe(expected);
});

test('only Linux reads the body as markup', () => {
  expect(['linux', 'darwin', 'win32'].map((platform) => notificationBody(platform, '<b>&'))).toEqual([
    '&lt;b&gt;&amp;',
    '<b>&',
    '<b>&',
  ]);
});

test('a body for macOS fits its 256 bytes', () => {
  expect(notificationBody('darwin', '构'.repeat(200))).toBe(`${'构'.repeat(84)}…`);
});
