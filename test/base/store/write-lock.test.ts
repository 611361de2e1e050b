import { expect, test } from 'vitest';
import { openStore } from '../../../core/base/store/open.ts';
import { takeKnock } from '../../../core/base/store/write-lock.ts';
import { sandbox } from '../../support/sandbox.ts';

test('a writer that waits knocks until it is let in', async () => {
  const box = sandbox();
  const { db } = box.mio.store;
  db.exec('BEGIN IMMEDIATE');
  expect(takeKnock(db)).toBe(false);
  const writing = box.json(['config', 'set', 'theme', 'dark']);
  for (let knocks = 0; knocks < 2; knocks++) await expect.poll(() => takeKnock(db), { timeout: 15_000 }).toBe(true);
  db.exec('COMMIT');
  expect(await writing).not.toHaveProperty('error');
  expect(takeKnock(db)).toBe(false);
});

test('a writer gives up after its busy timeout, and keeps that timeout', () => {
  const box = sandbox();
  const { db } = box.mio.store;
  const impatient = openStore(box.machine, { busyTimeoutMs: 30 });
  box.onDispose(() => impatient.close());
  db.exec('BEGIN IMMEDIATE');
  expect(() => impatient.write([], () => 'written')).toThrow('locked');
  expect(impatient.db.pragma('busy_timeout', { simple: true })).toBe(30);
  db.exec('COMMIT');
  expect(impatient.write([], () => 'written')).toBe('written');
});
