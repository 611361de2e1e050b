import { expect, test } from 'vitest';
import { keepColours, stripAnsi } from '../../core/matching/ansi.ts';
import { scan } from '../../core/matching/scan.ts';
import { sandbox } from '../support/sandbox.ts';

test.each([
  ['^done$', 'not done\ndone\r\n', [1]],
  ['(?i)error', 'ok\nERROR\n', [1]],
  ['^$', 'a\n\nb\n', [1]],
  ['^50%', '10%\r50%\r100%\n', [0]],
  ['a\\sb', 'a\nb\n', []],
  ['失败', '成功\n构建\x1b[1m失\x1b[0m败\n', [1]],
  ['link', '\x1b]8;;http://link\x07text\x1b]8;;\x07\n\x1b]0;unended\nlink\n', [2]],
  ['needle', `${'x'.repeat(50_000)}needle\n`, [0]],
])('/%s/ finds the right lines', (pattern, text, indexes) => {
  expect(scan(pattern, text, {}).lines.map(({ index }) => index)).toEqual(indexes);
});

test('colours can be kept while other sequences go', () => {
  const text = '\x1b[2K\x1b[1;31mred\x1b[0m\x1b]0;title\x07\x1b(B';
  expect([stripAnsi(text), keepColours(text)]).toEqual(['red', '\x1b[1;31mred\x1b[0m']);
});

test('trying a pattern gives ranges, or says what is wrong with it', async () => {
  const { invoke } = sandbox();
  const attempt = (pattern, text) => invoke('patterns.try', { pattern, text });
  expect((await attempt('[', '')).problem).toContain('Unterminated');
  expect((await attempt('^(a+)+$', `${'a'.repeat(60)}!`)).problem).toContain('too long');
  expect(await attempt('err\\w+', 'ok\nan error')).toEqual({ problem: null, matches: [{ n: 2, start: 3, end: 8 }] });
});
