import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { backUpIfDue } from '../../core/manage/data/service.ts';
import { sandbox } from '../support/sandbox.ts';
import { killFirstOpens, killUpgrades, USABLE, WHOLE_OUTCOMES } from './kill-migrations.ts';
import { killStorm } from './kill-storm.ts';
import { isLinux } from './support.ts';

test.runIf(isLinux)('kills during ingest and writes lose nothing and double nothing', async () => {
  const { killed } = await killStorm(sandbox(), { kills: 8, seed: 1 });
  expect(Object.keys(killed).sort()).toEqual(['reader', 'runtime', 'sidecar']);
});

test('a killed upgrade leaves one whole version, and no half backup', async () => {
  for (const left of await killUpgrades(sandbox(), { kills: 3, seed: 1 })) expect(WHOLE_OUTCOMES).toContainEqual(left);
});

test('a store whose creator was killed is usable', async () => {
  expect(await killFirstOpens(sandbox(), { kills: 2, seed: 1 })).toEqual([USABLE, USABLE]);
});

test('the copy that a killed backup leaves is removed, but not one still being written', async () => {
  const box = sandbox();
  const partial = box.write(`${box.mioHome}/backups/restoring_1.partial`, 'half');
  await backUpIfDue(box.mio);
  expect(existsSync(partial)).toBe(true);
  box.clock.offset += 3_600_000;
  await backUpIfDue(box.mio);
  expect(existsSync(partial)).toBe(false);
});
