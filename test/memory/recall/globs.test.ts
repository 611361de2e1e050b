import fc from 'fast-check';
import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { covers } from '../../../core/memory/recall/globs.ts';

const joined = (items, separator, maxLength) =>
  fc.array(items, { minLength: 1, maxLength }).map((parts) => parts.join(separator));

test('a glob covers what picomatch says it matches, and what lies below that', () => {
  const segment = joined(fc.constantFrom('a', 'b', 'a*', '*b', '?', '[a-b]', '[^a]', '{a,bc}'), '', 2).filter(
    (text) => !text.includes('**'),
  );
  const globs = joined(
    fc.oneof(
      segment,
      fc.constant('*'),
      segment.map((text) => `**/${text}`),
    ),
    '/',
    3,
  );
  const paths = joined(joined(fc.constantFrom('a', 'b', 'c'), '', 3), '/', 4);
  fc.assert(
    fc.property(globs, paths, (glob, path) => {
      const folders = path.split('/').map((_, at, names) => names.slice(0, at + 1).join('/'));
      const matches = picomatch(glob.includes('/') ? glob : `**/${glob}`);
      expect(covers(glob, path)).toBe(folders.some((folder) => matches(folder)));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each(['*a', '{a,a}', '**/'])('a glob that repeats %s does not backtrack', (piece) => {
  expect(covers(`${piece.repeat(90)}b`, `${'a'.repeat(200)}/${'a/'.repeat(50)}c`)).toBe(false);
});
