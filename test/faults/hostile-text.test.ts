// Quadratic work on lines this long would run into the tests' time limit.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ConfigDocument } from '../../core/base/config-files/document.ts';
import { json } from '../../core/base/config-files/json.ts';
import { toml } from '../../core/base/config-files/toml.ts';
import { yaml } from '../../core/base/config-files/yaml.ts';
import { redact } from '../../core/base/redaction/redact.ts';
import { termsOf } from '../../core/memory/terms/terms.ts';

const LINE_LENGTH = 300_000;
const SIGNS = [...' \t\\"\'`=:-_./@#[]{}<>,', 'a', 'A', '1', 'é', '商', '\u0301', '\x1b['];
const TRIGGERS = ['password', 'token', 'sk-', 'eyJ', '://', 'curl -u ', 'mysql ', 'Bearer ', '--', '-----BEGIN '];

const phrase = (pieces, maxLength) => fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength });
const longLine = (pieces) => phrase(pieces, 4).map((unit) => unit.repeat(LINE_LENGTH / unit.length));
const check = (values, numRuns, body) => fc.assert(fc.property(values, body), { numRuns, endOnFailure: true });

describe('the tokeniser', () => {
  test('gives terms that the index cannot split or mistake for syntax', () => {
    check(fc.oneof(phrase(SIGNS, 12), fc.string({ unit: 'grapheme' })), 1000, (text) => {
      expect(termsOf(text).filter((term) => !/^[a-z\d_\u0080-\uffff]+$/.test(term))).toEqual([]);
    });
  });

  test('reads two texts with a space between them as it reads each', () => {
    check(fc.tuple(phrase(SIGNS, 8), phrase(SIGNS, 8)), 1000, ([left, right]) => {
      expect(termsOf(`${left} ${right}`)).toEqual([...termsOf(left), ...termsOf(right)]);
    });
  });

  test('gets to the end of any long line', () => {
    check(longLine([..."aA1-._'", 'é', '商', '\u0301', 'C++']), 15, (line) => {
      expect(termsOf(`${line} zebra`).at(-1)).toBe('zebra');
    });
  });
});

describe('redaction', () => {
  const key = `ghp_${'a1'.repeat(18)}`;

  test('finds a key after any long line', () => {
    check(longLine([...SIGNS, ...TRIGGERS]), 60, (line) => {
      expect(redact(`${line}\n${key}`).includes(key)).toBe(false);
    });
  });
});

test.each([
  ['JSON', json, (line) => `// ${line}\n{"other": ${JSON.stringify(line)}}\n`],
  ['TOML', toml, (line) => `# ${line}\nother = ${JSON.stringify(line)}\n`],
  ['YAML', yaml, (line) => `# ${line}\nother: ${JSON.stringify(line)}\n`],
])('the %s editor keeps any long value and comment', (_, syntax, file) => {
  check(longLine(SIGNS.filter((sign) => !sign.includes('\x1b'))), 8, (line) => {
    const document = new ConfigDocument('file', syntax, file(line));
    document.merge(['servers', 'mio'], { command: 'mio' });
    const { other, servers } = syntax.parse(document.text);
    expect([other === line, document.text.includes(` ${line}\n`), servers.mio.command]).toEqual([true, true, 'mio']);
  });
});
