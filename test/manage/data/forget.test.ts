import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { filesHolding, writeSession } from './history.ts';

const prompts = async (box) => (await box.json(['turns', '--all'])).turns.map(({ prompt }) => prompt).sort();

function rescan(box) {
  box.mio.store.write([], () => box.mio.store.run('DELETE FROM transcripts'));
  return box.json(['observe', '--once']);
}

test('a forgotten note leaves no word on disk, with the runtime open and in the backups too', async () => {
  const box = sandbox();
  await box.json(['runtime', 'start']);
  const { id } = await box.json(['remember', 'The client is called zanzibarq', '--cue', 'invoice for pangolinq']);
  await box.json(['remember', 'Prices are stored in cents']);
  await box.json(['backup']);
  for (const word of ['zanzibarq', 'pangolinq']) expect(filesHolding(box, word).length).toBeGreaterThan(1);
  expect(await box.json(['forget', id])).toMatchObject({ id, notes: 1, turns: 0 });
  for (const word of ['zanzibarq', 'pangolinq']) expect(filesHolding(box, word)).toEqual([]);
  expect((await box.json(['search', 'prices'])).results).toHaveLength(1);
});

test('a forgotten turn and session stay gone after a rescan', async () => {
  const box = sandbox();
  writeSession(box, 'one', [
    ['Keep this', 'Kept.'],
    ['Drop quokkaz', 'Done.'],
  ]);
  writeSession(box, 'two', [['Private wombatz', 'Yes.']]);
  await box.json(['observe', '--once']);
  const { id } = (await box.json(['turns'])).turns.find(({ prompt }) => prompt === 'Drop quokkaz');
  expect(await box.json(['forget', id, 'two'])).toMatchObject({ turns: 2 });
  await rescan(box);
  expect(await prompts(box)).toEqual(['Keep this']);
  expect([...filesHolding(box, 'quokkaz'), ...filesHolding(box, 'wombatz')]).toEqual([]);
});

test('a forgotten project loses all it had, and later work there is captured afresh', async () => {
  const box = sandbox();
  const other = box.repository('other');
  writeSession(box, 'one', [['Old narwhalz', 'Yes.']]);
  writeSession(box, 'two', [['Elsewhere', 'Yes.']], { cwd: other });
  await box.json(['observe', '--once']);
  await box.json(['remember', 'A note on narwhalz']);
  await box.json(['backup']);
  expect(await box.json(['forget', 'shop-api'])).toMatchObject({ notes: 1, turns: 1 });
  expect((await box.json(['projects'])).projects.map(({ name }) => name)).toEqual(['other']);
  writeSession(box, 'three', [['New', 'Yes.']], { start: Date.now() + 1 });
  await rescan(box);
  expect(await prompts(box)).toEqual(['Elsewhere', 'New']);
  expect(filesHolding(box, 'narwhalz')).toEqual([]);
});

test('an unknown id, or a subfolder of a project, forgets nothing', async () => {
  const box = sandbox();
  const { id } = await box.json(['remember', 'Prices are stored in cents']);
  box.write('shop-api/src/cart.js', '');
  expect((await box.json(['forget', 'src'])).error.code).toBe('not_found');
  expect((await box.json(['forget', id, 'mem_nothing'])).error).toMatchObject({
    code: 'not_found',
    message: expect.stringContaining('mem_nothing'),
  });
  expect((await box.json(['search', 'prices'])).results).toHaveLength(1);
});
