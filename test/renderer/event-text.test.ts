import { expect, test } from 'vitest';
import { setLanguage } from '../../renderer/language/language.ts';
import { eventText } from '../../renderer/pages/inbox/event-text.ts';

const exited = { status: 'exited', exitCode: 2, signal: null };

test.each([
  ['zh-CN', 'exit', { ...exited, lines: ['web failed: $1'] }, 'web 已退出，退出码 2。\nweb failed: $1'],
  ['zh-CN', 'approval', { detail: 'echo $&' }, 'web 请求运行：echo $&'],
  ['zh-CN', 'exit', { ...exited, restarts: 3 }, 'web 已退出，退出码 2，此前已重启 3 次。'],
  ['zh-CN', 'reminder', { ...exited, about: 'exit' }, 'web 已退出，退出码 2。'],
  ['en', 'exit', { fix: 'npm ci', fixId: 'fix_1', lines: ['boom'] }, 'In English.\nWhat fixed it before: npm ci\nboom'],
  ['zh-CN', 'failed', {}, 'In English.'],
  ['en', 'exit', { ...exited, lines: ['boom'] }, 'In English.\nboom'],
])('in %s, the %s event with %j reads %j', (language, type, data, expected) => {
  setLanguage(language);
  expect(eventText({ type, sourceName: 'web', summary: 'In English.', data })).toBe(expected);
});

test("a job's output is never translated", () => {
  setLanguage('zh-CN');
  const text = 'web failed: no port';
  expect(eventText({ type: 'match', sourceName: 'web', summary: '', text, data: { lines: [text] } })).toBe(text);
});
