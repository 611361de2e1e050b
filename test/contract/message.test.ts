import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { validate } from '../../core/base/operations/validate.ts';
import { redactMessage } from '../../core/base/redaction/message.ts';
import { clipMessage } from '../../core/base/system/text.ts';
import { CHINESE } from '../../core/contract/chinese.ts';
import { labelled } from '../../core/contract/field-problems.ts';
import { healthSchema } from '../../core/contract/health.ts';
import { decoded, encoded, say, verbatim, word, worded } from '../../core/contract/message.ts';

const root = join(import.meta.dirname, '../..');

const sources = () =>
  globSync('{core,electron,renderer}/**/*.{ts,tsx}', { cwd: root })
    .filter((file) => !/contract.chinese/.test(file))
    .map((file) => ({ file, text: readFileSync(join(root, file), 'utf8') }));

function refusal(schema, value) {
  try {
    validate(schema, value);
  } catch (error) {
    return error;
  }
  throw new Error('The value was accepted.');
}

test.each([
  ['{count|# job|# jobs} of {name}', { count: 1, name: 'web' }, '1 job of web'],
  ['{count|# job|# jobs} on port {port}', { count: 1200, port: 3000 }, '1,200 jobs on port 3000'],
  ['{names|, }.', { names: ['a', verbatim('b')] }, 'a, b.'],
  ['"{name}" {rest}', { name: '{rest} $& #', rest: verbatim('{name}') }, '"{rest} $& #" {name}'],
])('words %s', (code, values, text) => {
  expect(word(say(code, values))).toBe(text);
});

test('a message that has no translation any more is worded in English', () => {
  const stored = { $code: 'Once, {what}', $values: { what: say('Cancelled.') } };
  expect(word(stored, CHINESE)).toBe('Once, 已取消。');
});

test('a result is worded at any depth, and is itself left as it was', () => {
  const result = { plain: { code: 'x', values: {} }, rows: [{ id: 1, why: say('Cancelled.'), note: null }] };
  expect(worded(result, CHINESE)).toEqual({ plain: result.plain, rows: [{ id: 1, why: '已取消。', note: null }] });
  expect(result.rows[0].why).toEqual(say('Cancelled.'));
});

test('a form names a wrong field as it labels it, in its own units', () => {
  const schema = z.object({ timeoutSeconds: z.number().max(6000), failCodes: z.array(z.number()), cwd: z.string() });
  const { message, said } = refusal(schema, { timeoutSeconds: 6060, failCodes: [null] });
  expect(message).toBe(
    'timeoutSeconds: must be at most 6,000; failCodes.0: Invalid input: expected number, received null; cwd: is required',
  );
  const inForm = labelled(said, { timeoutSeconds: { label: '超时（分钟）', unit: 60 }, failCodes: '失败退出码' });
  expect(word(inForm, CHINESE)).toBe('超时（分钟）：不能大于 100；失败退出码：必须是数字；cwd：必须填写');
});

test("a schema's own complaint is translated", () => {
  const { said } = refusal(healthSchema(), { port: 1, url: 'http://localhost' });
  expect(word(said, CHINESE)).toBe('port 和 url 只能选一个');
});

test('a message that is cut stays in its language, and keeps no more of a value than can show', () => {
  const cut = clipMessage(say('The disk is full ({reason}).', { reason: 'x'.repeat(1000) }), 20);
  expect([word(cut), word(decoded(encoded(cut)), CHINESE)]).toEqual([
    'The disk is full (x…',
    `磁盘已满（${'x'.repeat(14)}…`,
  ]);
  expect(encoded(cut).length).toBeLessThan(200);
});

test('an input cannot pose as a message', () => {
  expect(refusal(z.unknown(), { payload: [say('Cancelled.')] }).code).toBe('invalid_input');
});

test('a column gives back a message, and any other text as it is', () => {
  const message = say('The disk is full ({reason}).', { reason: verbatim('a "b"\n') });
  expect(decoded(encoded(message))).toEqual(message);
  expect(encoded(verbatim('plain'))).toBe('plain');
  for (const text of ['web exited with code {1}.', '{"$code": cut', encoded(message)]) {
    expect(word(decoded(encoded(verbatim(text))))).toBe(text);
  }
  expect(word(decoded('{"$code": cut'), CHINESE)).toBe('{"$code": cut');
});

test('redaction reaches the values, and a secret that only the wording gives away', () => {
  const inValue = redactMessage(
    say('The disk is full ({reason}).', { reason: verbatim('DB_PASSWORD=hunter2hunter2') }),
  );
  expect(word(inValue, CHINESE)).toMatch(/^磁盘已满/);
  const byWording = redactMessage(say('DB_PASSWORD={value}', { value: 'hunter2hunter2' }));
  expect(JSON.stringify([inValue, byWording])).not.toContain('hunter2');
});

/** Words that Chinese readers know in Latin letters: programs, and keys of files and inputs. */
const KEPT = new Set('argv command exit git http https launchd line pi port shell systemd tar url'.split(' '));

/** Without values, quoted commands and labels, and whatever has a name's capitals, digits or punctuation. */
function englishWords(wording) {
  const prose = wording.replace(/\{[^}]*\}|“[^”]*”|`[^`]*`|\bmio( [a-z-]+)+/g, ' ');
  return (prose.match(/[!-~]+/g) ?? []).filter((token) => /^[a-z]{2,}[.,;:]?$/.test(token) && !KEPT.has(token));
}

test('no English is left in a Chinese wording', () => {
  const left = Object.entries(CHINESE).filter(([code, wording]) => {
    const isUntranslated = englishWords(code).length > 0 && wording === code;
    return isUntranslated || englishWords(wording).length > 0 || /\p{Script=Han}[.,;:?]( |$)/u.test(wording);
  });
  expect(left.map(([, wording]) => wording)).toEqual([]);
});

test("Mio's own sentences are not passed off as another's, except at the doors that speak only English", () => {
  const posing = sources().filter(
    ({ file, text }) => !/^core.doors/.test(file) && /verbatim\(\s*['"`][A-Z][a-z]* [a-z]/.test(text),
  );
  expect(posing.map(({ file }) => file)).toEqual([]);
});

test('every Chinese wording is in use', () => {
  const source = sources()
    .map(({ text }) => text.replaceAll('\\n', '\n').replaceAll('\\', ''))
    .join('\n');
  expect(Object.keys(CHINESE).filter((code) => !source.includes(code.replaceAll('\\', '')))).toEqual([]);
});

test('only the window and the tray load the Chinese wordings', () => {
  const importing = sources().filter(({ text }) => /^import \{ CHINESE \}/m.test(text));
  expect(importing.filter(({ file }) => file.startsWith('core'))).toEqual([]);
  expect(importing).not.toEqual([]);
});
