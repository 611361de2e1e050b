import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { backUpIfDue } from '../../../core/manage/data/service.ts';
import { hook } from '../../faults/support.ts';
import { sandbox } from '../../support/sandbox.ts';
import { DAY_MS, destroyDatabase, exportOf, notes, prompts, remember, writeSession } from './history.ts';

const PAGE_BYTES = 4096;
const asAgent = (box, operation, input) =>
  box.invoke(operation, input, { door: 'mcp', host: 'claude-code', sessionId: 'one' });

function damageTable(box, table) {
  const { rootpage } = box.mio.store.get('SELECT rootpage FROM sqlite_schema WHERE name = ?', table);
  box.mio.close();
  const path = join(box.mioHome, 'mio.db');
  writeFileSync(path, readFileSync(path).fill(0xa5, (rootpage - 1) * PAGE_BYTES, rootpage * PAGE_BYTES));
}

test('what is written while a restore runs stays, and what was written before it goes', async () => {
  const box = sandbox();
  const edited = await remember(box, 'Old');
  await box.invoke('data.backup');
  await remember(box, 'Before the restore');
  let isRunning = true;
  const restoring = box.invoke('data.restore').finally(() => {
    isRunning = false;
  });
  await box.invoke('memory.edit', { ids: [edited], content: 'Edited meanwhile' });
  const meanwhile = [];
  while (isRunning) {
    meanwhile.push(`Meanwhile ${'abcdefghij'.slice(meanwhile.length % 10)} ${meanwhile.length}`);
    await remember(box, meanwhile.at(-1));
    await new Promise(setImmediate);
  }
  await restoring;
  expect(meanwhile.length).toBeGreaterThan(1);
  expect(notes(box)).toEqual(['Edited meanwhile', ...meanwhile].sort());
});

test.each(['sound', 'damaged'])('all that waits or runs is left by the restore of a %s database', async (state) => {
  if (state === 'damaged' && process.platform === 'win32') return;
  const box = sandbox();
  writeSession(box, 'one', [['Plan the invoices', 'Planned.']]);
  await box.invoke('observer.once');
  await remember(box, 'Invoices are in cents', { kind: 'decision' });
  await box.invoke('data.backup');
  await remember(box, 'Newer');
  await box.invoke('settings.update', { commands: 'host', denyPatterns: ['sudo'] });
  await hook(box, 'SessionStart', { session_id: 'one' });
  const job = await asAgent(box, 'jobs.start', { command: `"${process.execPath}" -e "setInterval(() => {}, 1000)"` });
  // The sandbox stops jobs only through a runtime that is running, and this test may have stopped it.
  box.onDispose(() => box.invoke('jobs.stop', { id: job.id }));
  await asAgent(box, 'watches.file', { path: box.write('shop-api/deploy.log', ''), ok: 'deployed' });
  await asAgent(box, 'loops.start', { prompt: 'Look at the canary', intervalSeconds: 3600 });
  await asAgent(box, 'goals.start', { objective: 'Ship the checkout' });
  await asAgent(box, 'handoffs.create', { to: 'codex', note: 'Only the refunds are left' });
  const waiting = () =>
    ['jobs', 'watches', 'loops', 'goals', 'handoffs', 'command_requests'].map((table) =>
      box.mio.store.all(`SELECT id FROM ${table}`),
    );
  const before = waiting();
  expect(before.map((rows) => rows.length > 0)).not.toContain(false);
  if (state === 'damaged') {
    await box.json(['runtime', 'stop']);
    damageTable(box, 'ideas');
  }
  await box.invoke('data.restore');
  expect(waiting()).toEqual(before);
  expect((await box.invoke('jobs.list', { running: true })).jobs).toMatchObject([{ id: job.id }]);
  expect((await box.invoke('settings.get')).denyPatterns).toEqual(['sudo']);
  // There is no other copy of what a damaged database holds.
  expect(notes(box)).toEqual(['Invoices are in cents', ...(state === 'damaged' ? ['Newer'] : [])]);
});

test('turns read since the backup stay, even with their transcript gone, and imported ones go', async () => {
  const [box, other] = [sandbox(), sandbox()];
  await remember(box, 'A seed');
  await box.invoke('data.backup');
  const transcript = writeSession(box, 'one', [['Read here', 'Yes.']]);
  await box.invoke('observer.once');
  rmSync(transcript);
  writeSession(other, 'two', [['Imported', 'Yes.']]);
  await other.invoke('observer.once');
  await box.invoke('data.import', { path: await exportOf(other) });
  const { previous } = await box.invoke('data.restore');
  expect(prompts(box)).toEqual(['Read here']);
  await box.invoke('data.restore', { path: previous });
  expect(prompts(box)).toEqual(['Imported', 'Read here']);
});

test('a runtime reads again an imported turn that this machine has too', async () => {
  const [box, other] = [sandbox(), sandbox()];
  await remember(box, 'A seed');
  await box.invoke('data.backup');
  const start = Date.now() - 3_600_000;
  for (const home of [box, other]) writeSession(home, 'one', [['Both have it', 'Yes.']], { start });
  await other.invoke('observer.once');
  await box.invoke('data.import', { path: await exportOf(other) });
  await box.invoke('observer.start');
  await expect.poll(() => box.mio.store.all('SELECT 1 FROM transcripts')).toHaveLength(1);
  await box.invoke('data.restore');
  await expect.poll(() => prompts(box)).toEqual(['Both have it']);
  expect(box.mio.store.all('SELECT 1 FROM imported_turns')).toEqual([]);
});

test('a restore undoes a merge and a rename, also for newer work, and can itself be undone', async () => {
  const box = sandbox();
  const blog = box.repository('blog');
  await remember(box, 'Walrus in the shop');
  await remember(box, 'Walrus in the blog', {}, blog);
  writeSession(box, 'old', [['Walrus before', 'Yes.']], { cwd: blog });
  await box.invoke('observer.once');
  await box.invoke('data.backup');
  await box.invoke('projects.merge', { from: 'blog', into: 'shop-api' });
  await box.invoke('projects.rename', { project: 'shop-api', name: 'everything' });
  writeSession(box, 'one', [['Walrus after', 'Yes.']], { cwd: blog });
  await box.invoke('observer.once');
  await box.invoke(
    'handoffs.create',
    { to: 'codex' },
    { door: 'mcp', host: 'claude-code', sessionId: 'one', cwd: blog },
  );
  await box.invoke('settings.update', { excludedProjects: ['everything'] });
  const projects = async () => (await box.invoke('projects.list')).projects;
  const found = async (cwd) => (await box.invoke('memory.search', { query: 'walrus' }, { cwd })).results.length;

  const { previous } = await box.invoke('data.restore');
  const split = await projects();
  expect(split).toMatchObject([
    { name: 'blog', roots: [blog] },
    { name: 'shop-api', roots: [box.project] },
  ]);
  expect([await found(blog), await found(box.project)]).toEqual([3, 1]);
  expect(box.mio.store.all('SELECT project_id AS id FROM handoffs')).toEqual([{ id: split[0].id }]);
  expect((await box.invoke('settings.get')).excludedProjects.sort()).toEqual(split.map(({ id }) => id).sort());

  await box.invoke('data.restore', { path: previous });
  expect(await projects()).toMatchObject([{ name: 'everything' }]);
  expect([await found(blog), await found(box.project)]).toEqual([4, 4]);
});

test('the oldest backup of those made before a restore can be restored', async () => {
  const box = sandbox();
  await remember(box, 'Old');
  await box.invoke('data.backup');
  await remember(box, 'New');
  const made = [];
  for (let n = 0; n < 5; n++) made.push((await box.invoke('data.restore')).previous);
  await box.invoke('data.restore', { path: made[0] });
  expect(notes(box)).toEqual(['New', 'Old']);
  expect((await box.invoke('data.backups')).backups).toHaveLength(6);
});

test('a backup stamped by a clock that ran ahead is neither the newest nor a reason for more', async () => {
  const box = sandbox();
  await remember(box, 'Old');
  box.clock.offset = 365 * DAY_MS;
  await backUpIfDue(box.mio);
  box.clock.offset = 0;
  await remember(box, 'New');
  const stampedAhead = async () =>
    (await box.invoke('data.backups')).backups.map(({ createdAt }) => Date.parse(createdAt) > box.machine.now());
  for (let hour = 0; hour < 3; hour++, box.clock.offset += 3_600_000) await backUpIfDue(box.mio);
  expect(await stampedAhead()).toEqual([false, true]);
  await box.invoke('data.restore');
  expect(notes(box)).toEqual(['New', 'Old']);
  const reasons = async () => (await box.invoke('data.backups')).backups.map(({ reason }) => reason);
  box.clock.offset += 365 * DAY_MS;
  expect(await reasons()).toEqual(['before-restore', 'daily', 'misdated']);
  for (let day = 0; day < 4; day++) {
    box.clock.offset += DAY_MS;
    await backUpIfDue(box.mio);
  }
  expect(await reasons()).not.toContain('misdated');
});

test('what was kept out or forgotten since the backup stays out when the database is destroyed', async () => {
  const box = sandbox();
  const nda = box.repository('nda');
  const id = await remember(box, 'Forgotten');
  await box.invoke('data.backup');
  await box.invoke('data.forget', { ids: [id] });
  await remember(box, 'A seed', {}, nda);
  await box.invoke('settings.update', { paused: true });
  writeSession(box, 'paused', [['While paused', 'Yes.']], { start: Date.now() - 1 });
  await box.invoke('settings.update', { paused: false, excludedProjects: [nda], historyDays: 7 });
  writeSession(box, 'excluded', [['Excluded', 'Yes.']], { cwd: nda });
  writeSession(box, 'old', [['Too old', 'Yes.']], { start: Date.now() - 8 * DAY_MS });
  writeSession(box, 'plain', [['Wanted', 'Yes.']]);
  destroyDatabase(box);
  await box.invoke('data.restore');
  await box.invoke('observer.once');
  expect([notes(box), prompts(box)]).toEqual([[], ['Wanted']]);
});

test('a damaged backup is named as such, and the store is not blamed', async () => {
  const box = sandbox();
  await remember(box, 'Old');
  const { path } = await box.invoke('data.backup');
  writeFileSync(path, readFileSync(path).fill(0xa5, 8 * PAGE_BYTES, 12 * PAGE_BYTES));
  await expect(box.invoke('data.restore')).rejects.toThrow(`${path} is not a backup that Mio can read`);
  expect(notes(box)).toEqual(['Old']);
});
