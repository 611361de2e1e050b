import { expect, test } from 'vitest';
import { termsOf } from '../../../core/memory/terms/terms.ts';

test('the quick pattern for ASCII text finds the same words beside dashes, arrows and symbols', () => {
  for (let code = 0x80; code < 0x2c10; code++) {
    const text = `left${String.fromCharCode(code)}right_1`;
    expect(termsOf(text), text).toEqual(termsOf(`${text} é`).slice(0, -1));
  }
});

test('it does so beside emoji too', () => {
  for (let code = 0x1f000; code < 0x1fc00; code++) {
    const text = `left${String.fromCodePoint(code)}right_1`;
    expect(termsOf(text), text).toEqual(termsOf(`${text} é`).slice(0, -1));
  }
});
