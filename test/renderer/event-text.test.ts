import { expect, test } from 'vitest';
import { setLanguage } from '../../renderer/language/language.ts';
import { eventText } from '../../renderer/pages/inbox/event-text.ts';

test.each([
  ['zh-CN', 'exit', 'web exited with code 2.\nweb failed: $1', 'web 已退出，退出码 2。\nweb failed: $1'],
  ['zh-CN', 'approval', 'web asks to run: echo $&', 'web 请求运行：echo $&'],
  ['zh-CN', 'exit', 'web exited with code 2 after 3 restarts.', 'web exited with code 2 after 3 restarts.'],
  ['zh-CN', 'match', 'web failed: no port', 'web failed: no port'],
  ['en', 'exit', 'web exited with code 2.', 'web exited with code 2.'],
])('in %s, the %s event %j reads %j', (language, type, text, expected) => {
  setLanguage(language);
  expect(eventText({ type, sourceName: 'web', text })).toBe(expected);
});
