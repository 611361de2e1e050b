import { expect, test } from 'vitest';
import { setLanguage } from '../../renderer/language/language.ts';
import { eventText } from '../../renderer/pages/inbox/event-text.ts';

test.each([
  ['zh-CN', 'exit', { fix: 'npm ci', fixId: 'fix_1' }, 'It failed.\n之前的修复方法：npm ci'],
  ['en', 'exit', { fix: 'npm ci', fixId: 'fix_1', lines: ['boom'] }, 'It failed.\nWhat fixed it before: npm ci\nboom'],
  ['en', 'exit', { lines: ['boom'] }, 'It failed.\nboom'],
])('in %s, the %s event with %j reads %j', (language, type, data, expected) => {
  setLanguage(language);
  expect(eventText({ type, sourceName: 'web', summary: 'It failed.', data })).toBe(expected);
});

test("a job's output is never translated", () => {
  setLanguage('zh-CN');
  const text = 'web failed: no port';
  expect(eventText({ type: 'match', sourceName: 'web', summary: '', text, data: { lines: [text] } })).toBe(text);
});
