import { expect, test } from 'vitest';
import { decodeText } from '../../../core/base/system/decode.ts';
import { sandbox } from '../../support/sandbox.ts';

const TEXT = 'Café 支付 😀 \ufffd';
const wide = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16', wide(TEXT)],
  ['big-endian UTF-16', wide(TEXT).swap16()],
])('%s decodes', (_, bytes) => {
  expect(decodeText(bytes, 'a.txt')).toBe(TEXT);
});

test.each([
  ['a code page', Buffer.from('Café', 'latin1'), 'a.txt is not UTF-8 text'],
  ['UTF-16 cut inside a character', wide('😀').subarray(0, 4), 'a.txt is not UTF-16LE text'],
  ['UTF-16 without a mark', Buffer.from('plain', 'utf16le'), 'without a byte order mark'],
  ['UTF-32', Buffer.from('fffe000061000000', 'hex'), 'zero bytes'],
])('%s is refused with the cause', (_, bytes, cause) => {
  expect(() => decodeText(bytes, 'a.txt')).toThrow(cause);
});

test('a note from standard input keeps its words, or is refused', async () => {
  const box = sandbox();
  const [kept, refused] = await Promise.all(
    [wide('Café prices\r\nare in cents\r\n'), Buffer.from('Café', 'latin1')].map((input) =>
      box.json(['remember', '-'], { input }),
    ),
  );
  expect(kept.content).toBe('Café prices\nare in cents');
  expect(refused.error.message).toContain('Standard input is not UTF-8');
});
