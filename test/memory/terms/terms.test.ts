import { expect, test } from 'vitest';
import { termsOf } from '../../../core/memory/terms/terms.ts';

test('the quick pattern for ASCII text finds the same words beside dashes, arrows and box lines', () => {
  for (let code = 0x80; code < 0x2600; code++) {
    const text = `left${String.fromCharCode(code)}right_1`;
    expect(termsOf(text), text).toEqual(termsOf(`${text} é`).slice(0, -1));
  }
});
