import { mkdirSync, readdirSync, readFileSync, renameSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { databasePath } from '../../core/base/store/open.ts';
import { isAlive, sandbox } from '../support/sandbox.ts';
import { hook } from './support.ts';

const DAMAGED = { code: 'store_corrupt', message: expect.stringMatching(/is damaged.*"mio restore"/) };
const PAGE_BYTES = 4096;

const overwrite = (path, from, to) => writeFileSync(path, readFileSync(path).fill(0xa5, from, to));
const contents = async (box) => (await box.json(['search', 'prices refunds'])).results.map(({ content }) => content);

function overwriteNotes(path, box) {
  const { rootpage } = box.mio.store.get("SELECT rootpage FROM sqlite_schema WHERE name = 'notes'");
  box.mio.close();
  overwrite(path, (rootpage - 1) * PAGE_BYTES, rootpage * PAGE_BYTES);
}

test.each([
  ['its header overwritten', (path) => overwrite(path, 0, 100)],
  ['one table overwritten', overwriteNotes],
  ['its end cut off', (path) => truncateSync(path, 5 * PAGE_BYTES)],
])('a database with %s is named and kept, and a running sidecar follows the restore', async (_, damage) => {
  const box = sandbox();
  await box.invoke('memory.record', { content: 'Prices are stored in cents' });
  await box.invoke('data.backup');
  box.mio.close();
  damage(databasePath(box.machine), box);

  const { call, client } = await box.mcp();
  expect((await client.listTools()).tools).not.toEqual([]);
  expect((await call('memory_record', { content: 'Refunds take a week' })).error).toEqual(DAMAGED);
  expect((await box.json(['search', 'prices'])).error).toEqual(DAMAGED);
  expect(await hook(box, 'SessionStart')).toMatchObject({ code: 0, stderr: '' });
  // Windows does not let a file be moved while a process has it open.
  if (process.platform === 'win32') return;

  const { previous } = await box.json(['restore']);
  expect(readFileSync(previous).length).toBeGreaterThanOrEqual(5 * PAGE_BYTES);
  expect((await call('memory_record', { content: 'Refunds take a week' })).error).toBeUndefined();
  await client.close();
  expect((await contents(box)).sort()).toEqual(['Prices are stored in cents', 'Refunds take a week']);
  expect(box.mio.store.db.pragma('integrity_check', { simple: true })).toBe('ok');
});

test.skipIf(process.platform === 'win32')('with no backup, the advice to move the files aside works', async () => {
  const box = sandbox();
  const { call } = await box.mcp();
  await call('memory_record', { content: 'Prices are stored in cents' });
  const { pid } = await box.json(['runtime', 'start']);
  expect((await box.json(['restore'])).error.message).toContain(`move the files ${databasePath(box.machine)}*`);
  mkdirSync(join(box.home, 'aside'));
  for (const name of readdirSync(box.mioHome).filter((name) => name.startsWith('mio.db'))) {
    renameSync(join(box.mioHome, name), join(box.home, 'aside', name));
  }
  await call('memory_record', { content: 'Refunds take a week' });
  await expect.poll(() => isAlive(pid)).toBe(false);
  expect(await contents(box)).toEqual(['Refunds take a week']);
});

test('a doctor that has long had the store open does not take a forgetting elsewhere for damage', async () => {
  const box = sandbox();
  const { id } = await box.invoke('memory.record', { content: 'Prices are stored in cents' });
  await box.invoke('memory.record', { content: 'Refunds go through the ledger' });
  await box.run(['forget', id]);
  expect(JSON.stringify(await box.invoke('hosts.doctor'))).toContain('is intact');
});
