import { expect, test } from 'vitest';
import { addTombstones } from '../../../core/base/tombstones/tombstones.ts';
import { erase } from '../../../core/manage/data/erase.ts';
import { resumeForgetting } from '../../../core/manage/data/forgetting.ts';
import { indexingTogether } from '../../../core/memory/index/entries.ts';
import { scrubbing, scrubIndex } from '../../../core/memory/index/upkeep.ts';
import { eraseTurns } from '../../../core/memory/observer/erase-turns.ts';
import { addTurn, edited, ran } from '../../memory/recall/history.ts';
import { sandbox } from '../../support/sandbox.ts';
import { filesHolding } from './history.ts';

const isIndexed = ({ mio }, word) =>
  mio.store.get('SELECT 1 FROM turn_index_data WHERE instr(block, ?)', Buffer.from(word)) !== undefined;

test.each([2, 7])('the index of %i long turns is scrubbed to its end while others write', (turns) => {
  const box = sandbox();
  const { store } = box.mio;
  const numbers = (turn) => Array.from({ length: 30_000 / turns }, (_, n) => 7919 * (n * turns + turn)).join(' ');
  const [id] = Array.from({ length: turns }, (_, n) => addTurn(box, { prompt: n ? '' : 'zzyzx', answer: numbers(n) }));
  store.write([], () => eraseTurns(box.mio, [id]));
  expect(isIndexed(box, 'zzyzx')).toBe(true);
  const steps = scrubbing(store);
  let taken = 0;
  while (!store.write([], () => steps.next().done)) addTurn(box, { prompt: `Meanwhile ${taken++}` });
  expect(taken).toBeGreaterThan(3);
  expect(isIndexed(box, 'zzyzx')).toBe(false);
});

test.each([1, 8000])('an index that has shrunk keeps no forgotten word, nor of a later turn of %i words', (words) => {
  const box = sandbox();
  const { store } = box.mio;
  const numbers = (count, from) => Array.from({ length: count }, (_, n) => 7919 * (n + from)).join(' ');
  function forget(id, word) {
    store.write([], () => eraseTurns(box.mio, [id]));
    scrubIndex(store);
    expect(isIndexed(box, word)).toBe(false);
  }
  addTurn(box, { prompt: 'Stays', answer: numbers(words / 2, 0) });
  const long = addTurn(box, { prompt: 'xyzzy', answer: numbers(9000, 10_000) });
  for (const prompt of ['qwxv', 'jkqz']) forget(addTurn(box, { prompt }), prompt);
  forget(long, 'xyzz');
  forget(addTurn(box, { prompt: 'zzyzx', answer: numbers(words, 40_000) }), 'zzyzx');
  expect(store.all("SELECT rowid FROM turn_index('stay')")).toHaveLength(1);
});

test('a forgetting that was killed before its index was scrubbed is finished by the next call', async () => {
  const box = sandbox();
  addTombstones(box.machine, [{ type: 'record', id: addTurn(box, { prompt: 'zzyzx' }), at: Date.now() }]);
  erase(box.mio, 'store');
  expect(isIndexed(box, 'zzyzx')).toBe(true);
  await resumeForgetting(box.mio);
  expect(filesHolding(box, 'zzyzx')).toEqual([]);
});

test('a turn and its fix that go before their entries are written leave none', () => {
  const box = sandbox();
  const { store } = box.mio;
  const steps = [ran('npm test', 1, 'TypeError: total is not a function'), edited('cart.ts'), ran('npm test')];
  store.write([], () =>
    indexingTogether(store, () => {
      const ids = ['Stays', 'Goes'].map((prompt) => addTurn(box, { prompt, steps }));
      eraseTurns(box.mio, ids.slice(1));
    }),
  );
  expect(store.all('SELECT type, records FROM search_totals ORDER BY type')).toEqual([
    { type: 'fix', records: 1 },
    { type: 'turn', records: 1 },
  ]);
});
