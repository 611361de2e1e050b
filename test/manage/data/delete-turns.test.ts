import { join } from 'node:path';
import { expect, test } from 'vitest';
import { countTurns, deleteTurns } from '../../../core/manage/data/delete-turns.ts';
import { sandbox } from '../../support/sandbox.ts';
import { DAY_MS, exportOf, filesHolding, prompts, writeSession } from './history.ts';

async function withHistory() {
  const box = sandbox();
  writeSession(box, 'old', [['Long ago quokkaz', 'Yes.']], { start: Date.now() - 40 * DAY_MS });
  writeSession(box, 'new', [['Today', 'Yes.']]);
  await box.invoke('observer.once');
  await box.invoke('data.backup');
  const outside = (await box.invoke('data.backup', { path: join(box.home, 'outside.db') })).path;
  return { box, outside };
}

test('shortening retention deletes at once, and nothing brings the turns back', async () => {
  const { box, outside } = await withHistory();
  const path = await exportOf(box);
  await box.invoke('settings.update', { turnRetentionDays: 30 });
  expect([prompts(box), filesHolding(box, 'quokkaz')]).toEqual([['Today'], []]);
  await box.invoke('settings.update', { turnRetentionDays: null });
  await box.invoke('data.restore', { path: outside });
  await box.invoke('data.import', { path });
  await box.invoke('observer.once', { rescan: true });
  expect([prompts(box), filesHolding(box, 'quokkaz')]).toEqual([['Today'], []]);
});

test('turns deleted as outside a choice leave the backups, and can be read and backed up again', async () => {
  const { box, outside } = await withHistory();
  const scope = { host: 'claude-code', before: Date.now() - DAY_MS };
  expect([countTurns(box.mio.store, scope), await deleteTurns(box.mio, scope)]).toEqual([1, 1]);
  await box.invoke('data.restore', { path: outside });
  expect([prompts(box), filesHolding(box, 'quokkaz')]).toEqual([['Today'], []]);
  await box.invoke('observer.once', { rescan: true });
  await box.invoke('data.backup');
  expect(prompts(box)).toEqual(['Long ago quokkaz', 'Today']);
  expect(filesHolding(box, 'quokkaz')).toHaveLength(2);
});
