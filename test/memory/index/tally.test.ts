import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bestIds, tally } from '../../../core/memory/index/tally.ts';

const newestFirst = (ids) => ids.toSorted((left, right) => right - left);
const list = fc.record({
  ids: fc.uniqueArray(fc.integer({ min: 1, max: 200 }), { size: 'medium' }).map(newestFirst),
  value: fc.integer({ min: 1, max: 5 }),
});
const FACTORS = [4, 3, 2, 1];

test('summed lists give the ids that scoring each one would, the newer first among equals', () => {
  fc.assert(
    fc.property(fc.array(list), fc.integer({ min: 1, max: 30 }), (lists, wanted) => {
      const score = (id) => lists.reduce((sum, { ids, value }) => sum + value * ids.includes(id), 0) * FACTORS[id % 4];
      const expected = newestFirst([...new Set(lists.flatMap(({ ids }) => ids))]).sort((a, b) => score(b) - score(a));
      expect(bestIds(tally(lists), FACTORS, wanted)).toEqual(expected.slice(0, wanted));
    }),
  );
});
