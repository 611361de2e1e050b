import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addTombstones } from '../../../core/base/tombstones/tombstones.ts';
import { sandbox } from '../../support/sandbox.ts';
import { DAY_MS, exportOf, filesHolding, notes, remember, prompts as storedPrompts, writeSession } from './history.ts';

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

test('forgetting a project takes what a clock that ran ahead has stamped', async () => {
  const box = sandbox();
  box.clock.offset = 30 * DAY_MS;
  await remember(box, 'A note on narwhalz');
  await box.invoke('traces.ingest', { trace_id: 'narwhalz', event_type: 'task_outcome' });
  writeSession(box, 'one', [['Ahead narwhalz', 'Yes.']], { start: box.machine.now() });
  await box.invoke('observer.once');
  box.clock.offset = 0;
  await box.invoke('data.backup');
  const path = await exportOf(box);
  expect(await box.invoke('data.forget', { ids: ['shop-api'] })).toMatchObject({ notes: 1, turns: 1 });
  await box.invoke('observer.once', { rescan: true });
  await box.invoke('data.import', { path });
  expect(filesHolding(box, 'narwhalz')).toEqual([]);
});

test('a project forgotten while the clock ran ahead keeps its later work, in backups and exports too', async () => {
  const [box, other] = [sandbox(), sandbox()];
  await remember(box, 'Earlier');
  box.clock.offset = 30 * DAY_MS;
  await box.invoke('data.forget', { ids: ['shop-api'] });
  box.clock.offset = 0;
  await remember(box, 'Later');
  writeSession(box, 'one', [['Later', 'Yes.']], { start: Date.now() });
  await box.invoke('observer.once');
  await box.invoke('data.backup');
  box.clock.offset = other.clock.offset = 60 * DAY_MS;
  await box.invoke('data.restore');
  await other.invoke('data.import', { path: await exportOf(box) });
  for (const home of [box, other]) expect([notes(home), storedPrompts(home)]).toEqual([['Later'], ['Later']]);
});

test('an old note that is moved into a project once forgotten stays in the backups', async () => {
  const box = sandbox();
  const id = await remember(box, 'Moved', { scope: 'global' });
  await remember(box, 'Forgotten');
  await box.invoke('data.forget', { ids: ['shop-api'] });
  await box.invoke('memory.move', { ids: [id], scope: 'project' });
  await box.invoke('data.backup');
  await box.invoke('data.restore');
  expect(notes(box)).toEqual(['Moved']);
});

test.each([
  ['the next command', (box) => box.invoke('memory.search', { query: 'prices' })],
  ['the runtime', (box) => box.json(['runtime', 'start']).then(() => box.json(['runtime', 'stop']))],
])('a forgetting that was killed once it was written down is finished by %s', async (_, next) => {
  const box = sandbox();
  const id = await remember(box, 'The client is called zanzibarq');
  await box.invoke('data.backup');
  addTombstones(box.machine, [{ type: 'record', id, at: Date.now() }]);
  await next(box);
  expect(filesHolding(box, 'zanzibarq')).toEqual([]);
});

test('an agent is not shown a record whose forgetting was killed', async () => {
  const box = sandbox();
  const id = await remember(box, 'The client is called zanzibarq');
  addTombstones(box.machine, [{ type: 'record', id, at: Date.now() }]);
  expect((await box.invoke('memory.search', { query: 'client' }, { door: 'mcp' })).results).toEqual([]);
});

test('forgetting a successor archives the outdated note, or passes it on', async () => {
  const box = sandbox();
  const first = await remember(box, 'Deploys happen on Fridays', { pinned: true });
  const second = await remember(box, 'Deploys happen on Mondays', { supersedes: first });
  const third = await remember(box, 'Deploys happen daily', { supersedes: second });
  const state = () => box.mio.store.get('SELECT superseded_by, archived_at FROM notes WHERE id = ?', first);
  const path = await exportOf(box);
  expect(await box.invoke('data.forget', { ids: [second] })).toMatchObject({ archived: [] });
  expect(state()).toEqual({ superseded_by: third, archived_at: null });
  expect(await box.invoke('data.forget', { ids: [third] })).toMatchObject({ archived: [first] });
  await box.invoke('data.import', { path });
  expect(state()).toEqual({ superseded_by: null, archived_at: expect.any(Number) });
  expect((await box.invoke('memory.search', { query: 'deploys' })).results).toEqual([]);
});

test('cues that a successor took over go with their note, from the backups and a later import too', async () => {
  const [box, other] = [sandbox(), sandbox()];
  const old = await remember(box, 'Bill monthly', { cues: ['invoice for pangolinq'] });
  await other.invoke('data.import', { path: await exportOf(box) });
  await other.invoke('data.forget', { ids: [old] });
  await remember(box, 'Bill weekly', { supersedes: old });
  await other.invoke('data.import', { path: await exportOf(box) });
  await box.invoke('data.backup');
  await box.invoke('data.forget', { ids: [old] });
  for (const home of [box, other])
    expect([notes(home), filesHolding(home, 'pangolinq')]).toEqual([['Bill weekly'], []]);
});

test('a note that only a backup holds can be forgotten', async () => {
  const box = sandbox();
  await remember(box, 'Old');
  await box.invoke('data.backup');
  const id = await remember(box, 'The client is called zanzibarq');
  await box.invoke('data.restore');
  await box.invoke('data.backup');
  await box.invoke('data.forget', { ids: [id] });
  expect(filesHolding(box, 'zanzibarq')).toEqual([]);
});

test('a damaged database that was set aside goes only when it holds what is forgotten', async () => {
  const box = sandbox();
  const id = await remember(box, 'The client is called zanzibarq');
  await box.invoke('data.backup');
  box.mio.close();
  const path = join(box.mioHome, 'mio.db');
  writeFileSync(path, readFileSync(path).fill(0, 0, 100));
  const { previous } = await box.invoke('data.restore');
  await box.invoke('data.forget', { ids: [await remember(box, 'Newer')] });
  expect(existsSync(previous)).toBe(true);
  await box.invoke('data.forget', { ids: [id] });
  expect(filesHolding(box, 'zanzibarq')).toEqual([]);
});
