import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deleteExpiredTurns } from '../../../core/manage/data/delete-turns.ts';
import { sandbox } from '../../support/sandbox.ts';
import { observeOnce } from '../observer/samples.ts';
import { learned, rules, said } from './support.ts';

const forget = (box, ...ids) => box.invoke('data.forget', { ids });
const everywhere = (box) => box.invoke('learn.list', { all: true });

async function exported(box, name = 'export.jsonl') {
  const path = join(box.home, name);
  await box.invoke('data.export', { path });
  return path;
}

test('forgetting a turn takes its words out of a rule, and then the rule', async () => {
  const box = sandbox();
  const [first, second] = ['Never log card numbers at Quillfeather', 'never log card numbers'];
  const [one, other] = [await said(box, first), await said(box, second)];
  expect(await rules(box)).toEqual([first]);
  await forget(box, one.turnOf(first));
  expect(await learned(box)).toMatchObject({ rules: [{ content: 'Never log card numbers', sessions: 1 }] });
  expect(readFileSync(await exported(box), 'utf8')).not.toContain('Quillfeather');
  await forget(box, other.id);
  expect(await rules(box)).toEqual([]);
  expect(box.mio.store.all('SELECT * FROM sayings')).toEqual([]);
});

test('a forgotten rule is not learned again, and retention spares a rule', async () => {
  const box = sandbox();
  await said(box, 'Never squash merges', 'Always sign tags');
  await forget(box, (await learned(box)).rules[1].id);
  await said(box, 'Never squash merges');
  await box.invoke('settings.update', { turnRetentionDays: 1 });
  await deleteExpiredTurns(box.mio);
  expect(box.mio.store.all('SELECT id FROM turns')).toEqual([]);
  expect(await learned(box)).toMatchObject({ rules: [{ content: 'Always sign tags', sessions: 1 }], proposals: [] });
});

test('another machine derives the same ids, and an export brings it the decisions but nothing that it forgot', async () => {
  const [here, there] = [sandbox(), sandbox()];
  const session = await said(
    here,
    'Always sign tags',
    'Never squash merges',
    'I prefer table-driven tests',
    'we use luxon for dates',
  );
  cpSync(join(here.home, '.claude'), join(there.home, '.claude'), { recursive: true });
  await observeOnce(there, { host: 'claude-code' });
  expect(await everywhere(there)).toEqual(await everywhere(here));

  const [dates, tables] = (await learned(here)).proposals;
  await here.invoke('learn.accept', { id: dates.id });
  await here.invoke('learn.dismiss', { id: tables.id });
  await forget(there, session.turnOf('Never squash merges'));
  await there.invoke('data.import', { path: await exported(here) });
  expect(await everywhere(there)).toMatchObject({
    rules: [{ id: dates.id, evidence: [{ sessionId: session.id }] }, { content: 'Always sign tags' }],
    proposals: [],
  });
});

test('a restore takes back what was decided since, and keeps what was said', async () => {
  const box = sandbox();
  await said(box, 'we use luxon for dates');
  const { path } = await box.invoke('data.backup');
  await box.invoke('learn.dismiss', { id: (await learned(box)).proposals[0].id });
  await said(box, 'Always sign tags');
  await box.invoke('data.restore', { path });
  await observeOnce(box, { host: 'claude-code' });
  expect(await learned(box)).toMatchObject({
    rules: [{ content: 'Always sign tags' }],
    proposals: [{ content: 'We use luxon for dates' }],
  });
});
