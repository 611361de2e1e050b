import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deleteExpiredTurns } from '../../../core/manage/data/delete-turns.ts';
import { backUpIfDue } from '../../../core/manage/data/service.ts';
import { sandbox } from '../../support/sandbox.ts';
import { writeSession } from './history.ts';

const DAY_MS = 86_400_000;
const found = async (box, query) => (await box.json(['search', query])).results.map(({ content }) => content).sort();

test('a restore brings back the memory of then, without what was forgotten, and can be undone', async () => {
  const box = sandbox();
  await box.json(['remember', 'Queue: uses Redis']);
  const { id } = await box.json(['remember', 'Queue: a private remark']);
  await box.json(['backup', 'outside.db']);
  await box.json(['forget', id]);
  await box.json(['remember', 'Queue: written later']);
  await box.json(['settings', 'set', 'commands', 'off']);
  const { previous } = await box.json(['restore', 'outside.db']);
  expect(await found(box, 'queue')).toEqual(['Queue: uses Redis']);
  expect((await box.json(['settings'])).commands).toBe('off');
  await box.json(['restore', previous]);
  expect(await found(box, 'queue')).toEqual(['Queue: uses Redis', 'Queue: written later']);
});

test('turns newer than the backup are read again after a restore', async () => {
  const box = sandbox();
  writeSession(box, 'one', [['First', 'Yes.']]);
  await box.json(['observe', '--once']);
  await box.json(['backup']);
  writeSession(box, 'two', [['Second', 'Yes.']]);
  for (const command of [['observe', '--once'], ['restore'], ['observe', '--once']]) await box.json(command);
  expect((await box.json(['turns'])).turns).toHaveLength(2);
});

test('a damaged database is named, kept, and replaced by the backup', async () => {
  const box = sandbox();
  await box.json(['remember', 'Queue: uses Redis']);
  await box.json(['backup']);
  writeFileSync(join(box.mioHome, 'mio.db'), 'garbage '.repeat(1000));
  expect((await box.json(['search', 'queue'])).error).toMatchObject({
    code: 'store_corrupt',
    message: expect.stringContaining('mio restore'),
  });
  const { previous } = await box.json(['restore']);
  expect(readFileSync(previous, 'utf8')).toMatch(/^garbage/);
  expect(await found(box, 'queue')).toEqual(['Queue: uses Redis']);
});

test('a file that is no backup is refused, and nothing changes', async () => {
  const box = sandbox();
  await box.json(['remember', 'Queue: uses Redis']);
  expect((await box.json(['restore'])).error.code).toBe('not_found');
  for (const content of ['', 'plain text, long enough to be looked at']) {
    expect((await box.json(['restore', box.write('wrong.db', content)])).error.message).toContain('is not a backup');
  }
  expect(await found(box, 'queue')).toHaveLength(1);
});

test('one automatic backup is made a day, five are kept, and manual ones stay', async () => {
  const box = sandbox();
  await box.invoke('memory.record', { content: 'Queue: uses Redis' });
  await box.invoke('data.backup');
  for (let halfDay = 0; halfDay < 14; halfDay++) {
    box.clock.offset += DAY_MS * 0.51;
    await backUpIfDue(box.mio);
  }
  const { backups } = await box.invoke('data.backups');
  expect(backups.map(({ reason }) => reason)).toEqual([...Array(5).fill('daily'), 'manual']);
  expect(new Set(backups.slice(0, 5).map(({ createdAt }) => createdAt.slice(0, 10))).size).toBe(5);
});

test('retention deletes old turns and keeps notes', async () => {
  const box = sandbox();
  writeSession(box, 'old', [['Queue long ago', 'Yes.']], { start: Date.now() - 40 * DAY_MS });
  writeSession(box, 'new', [['Queue today', 'Yes.']]);
  await box.json(['observe', '--once']);
  await box.invoke('memory.record', { content: 'Queue: uses Redis' });
  await box.invoke('settings.update', { turnRetentionDays: 30 });
  await deleteExpiredTurns(box.mio);
  expect((await box.json(['turns'])).turns.map(({ prompt }) => prompt)).toEqual(['Queue today']);
  expect(await found(box, 'queue')).toHaveLength(2);
});
