import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { importLegacyHome } from '../../../core/manage/legacy/import.ts';
import { sandbox } from '../../support/sandbox.ts';
import { copyOldHome, jsonLines, PRICES, RECORDS } from './old-home.ts';

const evolution = (box, words, options = {}) =>
  box.json([
    'evolution',
    ...words.split(' '),
    ...Object.entries(options).flatMap(([name, value]) => [`--${name}`, JSON.stringify(value)]),
  ]);

test('supplied samples lead from hold to pass to fail', async () => {
  const box = sandbox();
  const readiness = () => evolution(box, 'cutover readiness --min-shadow-runs 1 --max-mismatch-rate 0.9');
  expect(await readiness()).toMatchObject({
    status: 'hold',
    reasons: ['shadow samples 0/1', 'dual-write has no samples'],
  });
  expect((await evolution(box, 'shadow record', { legacy: { a: 1, b: 2 }, modular: { b: 2, a: 1 } })).matched).toBe(
    true,
  );
  expect(
    await evolution(box, 'dual-write record', { 'legacy-result': { ok: 1 }, 'modular-result': { ok: 1 } }),
  ).toMatchObject({
    authoritative: 'legacy',
    shadow: { target: 'modular', matched: true },
  });
  const plan = await evolution(box, 'authority plan', { readiness: await readiness() });
  expect(plan.actions.map(({ type }) => type)).toEqual(['set_authority', 'keep_fallback', 'monitor_cutover']);
  expect(await evolution(box, 'cutover apply --dry-run', { plan })).toMatchObject({ status: 'ready', applied: false });
  expect((await evolution(box, 'cutover apply', { plan })).error.message).toContain('--dry-run');

  const { diffs } = await evolution(box, 'shadow record', {
    legacy: { x: { list: [1, 2] } },
    modular: { x: { list: [2, 1] } },
  });
  expect(diffs).toEqual([{ path: 'x.list', legacy: [1, 2], modular: [2, 1] }]);
  expect(await box.invoke('evolution.authorityPlan')).toMatchObject({ approved: false, actions: [] });
  expect((await readiness()).status).toBe('fail');
});

test('supplied records are joined by id, and bad input names its fault', async () => {
  const box = sandbox();
  const records = (...pairs) => pairs.map(([id, value]) => ({ id, value }));
  const plan = await evolution(box, 'migration plan', {
    'legacy-records': records(['same', 1], ['missing', 2], ['other', 3]),
    'modular-records': records(['same', 1], ['new', 2], ['other', 4]),
  });
  expect(plan).toMatchObject({
    ready: false,
    unchanged: [{ id: 'same' }],
    toCreate: [{ id: 'missing' }],
    extra: [{ id: 'new' }],
    conflicts: [{ id: 'other', diffs: [{ path: 'value', legacy: 3, modular: 4 }] }],
  });
  await expect(box.invoke('evolution.migrationPlan', { legacyRecords: [{}] })).rejects.toThrow('has no id');
  await expect(box.invoke('evolution.shadow', { legacy: 1 })).rejects.toThrow('Give both');
  expect((await evolution(box, 'shadow record --legacy {')).error.message).toContain('Expected JSON');
});

test('without JSON the old files are compared with the database', async () => {
  const box = sandbox();
  copyOldHome(box.mioHome);
  expect(await evolution(box, 'status')).toMatchObject({
    healthy: true,
    summary: { legacy: RECORDS, unchanged: RECORDS },
  });
  expect((await evolution(box, 'cutover apply --dry-run')).status).toBe('ready');

  await box.invoke('memory.archive', { ids: [PRICES] });
  await box.invoke('data.forget', { ids: ['mem_1788566400000_0a1b2c3d4e05'] });
  expect(await box.invoke('evolution.status')).toMatchObject({ healthy: true, summary: { edited: 1, removed: 1 } });

  const file = join(box.mioHome, 'memory.jsonl');
  appendFileSync(file, jsonLines({ id: 'mem_late', content: 'Written since' }));
  expect((await box.invoke('evolution.shadow')).diffs).toEqual([{ path: 'memories', legacy: 6, modular: 5 }]);
  expect((await box.invoke('evolution.readiness')).status).toBe('fail');
  importLegacyHome(box.mio, box.mioHome);
  expect((await box.invoke('evolution.dualWrite')).shadow.matched).toBe(true);
  expect((await box.invoke('evolution.readiness')).status).toBe('pass');

  writeFileSync(file, readFileSync(file, 'utf8').replace('RabbitMQ', 'Kafka'));
  expect(await box.invoke('evolution.migrationPlan')).toMatchObject({
    ready: false,
    conflicts: [{ diffs: [{ path: 'content', legacy: 'The queue runs on Kafka' }] }],
  });
});
