import fc from 'fast-check';
import { expect, test } from 'vitest';
import { keepColours, stripAnsi } from '../../../core/base/matching/ansi.ts';
import { isRuledOut, requiredLiterals } from '../../../core/base/matching/literals.ts';
import { scan } from '../../../core/base/matching/scan.ts';
import { sandbox } from '../../support/sandbox.ts';

test.each([
  ['^done$', 'not done\ndone\r\n', [1]],
  ['(?i)error', 'ok\nERROR\n', [1]],
  ['^$', 'a\n\nb\n', [1]],
  ['^50%', '10%\r50%\r100%\n', [0]],
  ['a\\sb', 'a\nb\n', []],
  ['失败', '成功\n构建\x1b[1m失\x1b[0m败\n', [1]],
  ['link', '\x1b]8;;http://link\x07text\x1b]8;;\x07\n\x1b]0;unended\nlink\n', [2]],
  ['needle', `${'x'.repeat(50_000)}needle\n`, [0]],
  ['ERR.*', `ok\n${'z'.repeat(9000)}ERR\n`, [1]],
  ['^z+$', `{${'z'.repeat(9000)}}\n`, []],
])('/%s/ finds the right lines', (pattern, text, indexes) => {
  expect(scan(pattern, text, {}).lines.map(({ index }) => index)).toEqual(indexes);
});

test('a pattern that repeats finds its match wherever it lies in a long line', () => {
  const property = fc.property(fc.nat(12_000), fc.nat(12_000), fc.nat(490), (before, after, gap) => {
    const line = `${'-'.repeat(before)}from${' '.repeat(gap)}to${'-'.repeat(after)}`;
    expect(scan('from *to', line, {})).toEqual({
      count: 1,
      lines: [{ index: 0, text: line, start: before, end: before + gap + 6 }],
    });
  });
  fc.assert(property, { numRuns: 300 });
});

test('ruling out by literals never changes what matches', () => {
  const pieces =
    String.raw`a b A ab . \. \d \x61 \141 \u0062 [ab] [|)] ( ) (?: (?! (?i: | ? * + {0,2} {2} { ^ $ \b \( é`.split(' ');
  const patterns = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 6 }).map((parts) => parts.join(''));
  const lines = fc.string({ unit: fc.constantFrom(...'abAB1.|({é'), maxLength: 6 });
  const property = fc.property(patterns, fc.boolean(), lines, (source, ignoreCase, line) => {
    let expression: RegExp;
    try {
      expression = new RegExp(source, ignoreCase ? 'i' : '');
    } catch {
      return fc.pre(false);
    }
    const { count } = scan(`${ignoreCase ? '(?i)' : ''}${source}`, Buffer.from(`${line}\n`), {});
    expect(count).toBe(Number(expression.test(line)));
    expect(count > 0 && isRuledOut(expression, Buffer.from(line))).toBe(false);
  });
  fc.assert(property, { numRuns: 3000 });
  expect(requiredLiterals(/ERROR \d+|failed?\b/)).toEqual(['ERROR ', 'faile']);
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
