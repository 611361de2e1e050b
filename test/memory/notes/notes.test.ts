import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fingerprint } from '../../../core/memory/terms/similarity.ts';
import { sandbox } from '../../support/sandbox.ts';

const found = async (box, input, caller) =>
  (await box.invoke('memory.search', input, caller)).results.map(({ id }) => id);

test.each([
  ['Prices are stored in cents', 'prices are stored in cents.'],
  ['Use pnpm, not npm', 'Note: please use `pnpm`,  not `npm`!'],
  ["Don't edit the merged migrations", 'Do not edit merged migrations'],
  ['支付回调需要幂等处理', '支付回调需要幂等处理。'],
])('"%s" and "%s" are near duplicates', (left, right) => {
  expect(fingerprint(left)).toBe(fingerprint(right));
});

test.each([
  ['The timeout is 30 seconds', 'The timeout is 60 seconds'],
  ['The limit is 1.5 GB', 'The limit is 15 GB'],
  ['The offset is -1', 'The offset is 1'],
  ['Use Node >=20', 'Use Node <=20'],
  ['Deploy on Fridays', 'Never deploy on Fridays'],
  ['You can skip it', "You can't skip it"],
  ['Retry when ready', 'Retry when !ready'],
  ['Compare with a != b', 'Compare with a = b'],
  ['Write it in C++', 'Write it in C#'],
  ['Pass -f to it', 'Pass -F to it'],
  ['Read the user table', 'Read the users table'],
  ['Call getUser', 'Call GetUser'],
  ['Call the type Order', 'Call the type order'],
  ['Edit `Makefile`', 'Edit `makefile`'],
  ['Ignore .env', 'Ignore env'],
  ['Run it in ../api', 'Run it in ./api'],
  ['Run git add .', 'Run git add'],
  ['Take plan A', 'Take plan'],
  ['Serve the be locale', 'Serve the is locale'],
  ['Move from Redis to SQS', 'Move from SQS to Redis'],
  ['需要幂等处理', '不需要幂等处理'],
  ['🚀', '🔥'],
  ['不，要用缓存', '不要用缓存'],
  ['No, usar npm', 'No usar npm'],
  ['重试1、2次', '重试12次'],
  ['The limit is 10² rows', 'The limit is 102 rows'],
])('"%s" and "%s" are two notes', (left, right) => {
  expect(fingerprint(left)).not.toBe(fingerprint(right));
});

test('recording a near duplicate returns the existing note, with the new tags and kind', async () => {
  const box = sandbox();
  const first = await box.invoke('memory.record', { content: 'Prices are stored in cents', tags: ['money'] });
  const again = await box.invoke('memory.record', {
    content: 'prices are stored in cents.',
    tags: ['db'],
    kind: 'Decision',
  });
  expect(again).toMatchObject({ id: first.id, duplicate: true, tags: ['money', 'db'], kind: 'decision' });
  const elsewhere = await box.invoke('memory.record', { content: first.content }, { cwd: box.repository('other') });
  expect(elsewhere.duplicate).toBe(false);
  await box.invoke('memory.archive', { ids: [first.id] });
  expect((await box.invoke('memory.record', { content: first.content })).duplicate).toBe(false);
});

test('a note that differs in a detail is kept, and names the one it may replace', async () => {
  const box = sandbox();
  const old = await box.invoke('memory.record', { content: 'The upload timeout is 30 seconds' });
  await box.invoke('memory.record', { content: 'Uploads go to S3' });
  const note = await box.invoke('memory.record', { content: 'The upload timeout is 60 seconds' });
  expect(note).toMatchObject({ duplicate: false, similar: [{ id: old.id, content: old.content }] });
  const again = await box.invoke('memory.record', { content: note.content, supersedes: old.id });
  expect(again.id).toBe(note.id);
  expect((await box.invoke('memory.get', { id: note.id })).supersedes).toEqual([old.id]);
});

test('a superseded note is marked and follows its successor, which takes over its pin and paths', async () => {
  const box = sandbox();
  const old = await box.invoke('memory.record', { content: 'The queue is Redis', pinned: true, paths: ['jobs/**'] });
  const note = await box.invoke('memory.record', { content: 'Jobs go through SQS', supersedes: old.id });
  expect(note).toMatchObject({ pinned: true, paths: ['jobs/**'] });
  const { results } = await box.invoke('memory.search', { query: 'redis' });
  expect(results).toMatchObject([{ id: note.id }, { id: old.id, supersededBy: note.id }]);
  await expect(box.invoke('memory.supersede', { ids: [note.id], by: old.id })).rejects.toMatchObject({
    code: 'conflict',
  });
  await box.invoke('memory.supersede', { ids: [old.id], by: null });
  expect(await found(box, { query: 'redis' })).toEqual([old.id]);
});

test.each([
  ['We moved the queue from Redis to SQS', true],
  ['Moved the queue to SQS', true],
  ['The queue is now SQS', true],
  ['SQS replaces Redis as the queue', true],
  ['Do not move the queue from Redis to SQS', false],
  ['We moved the session cache from Redis to Memcached', false],
  ['The queue is now monitored', false],
])('after "The queue is Redis", "%s" marks it as outdated: %s', async (content, outdated) => {
  const box = sandbox();
  const old = await box.invoke('memory.record', { content: 'The queue is Redis' });
  const note = await box.invoke('memory.record', { content });
  const { results } = await box.invoke('memory.search', { query: 'queue redis' });
  expect(results.map(({ id, outdatedBy }) => [id, outdatedBy])).toEqual(
    outdated
      ? [
          [note.id, undefined],
          [old.id, note.id],
        ]
      : expect.arrayContaining([[old.id, undefined]]),
  );
});

test('superseding a note that does not exist stores nothing', async () => {
  const box = sandbox();
  await expect(box.invoke('memory.record', { content: 'x', supersedes: 'mem_0' })).rejects.toThrow(
    'There is no note mem_0.',
  );
  expect(await found(box, {})).toEqual([]);
});

test('editing, moving, archiving and restoring keep the index right', async () => {
  const box = sandbox();
  const other = { cwd: box.repository('other') };
  const { id } = await box.invoke('memory.record', { content: 'Thumbnails come from imgproxy' });
  await box.invoke('memory.edit', { ids: [id], content: 'Thumbnails come from sharp', addTags: ['media'] });
  expect([await found(box, { query: 'imgproxy' }), await found(box, { query: 'sharp' })]).toEqual([[], [id]]);
  expect(await found(box, { query: 'media' }, other)).toEqual([]);
  expect((await box.invoke('memory.move', { ids: [id], scope: 'global' })).notes).toMatchObject([
    { project: null, branch: null },
  ]);
  expect(await found(box, { query: 'media' }, other)).toEqual([id]);
  expect(await box.invoke('memory.archive', { ids: [id, 'mem_0'] })).toMatchObject({
    notes: [{ archived: true }],
    notFound: ['mem_0'],
  });
  expect((await box.invoke('memory.archive', { ids: [id] })).unchanged).toEqual([id]);
  for (const query of ['sharp', '']) {
    expect([await found(box, { query }), await found(box, { query, archived: true })]).toEqual([[], [id]]);
  }
  await box.invoke('memory.restore', { ids: [id] });
  expect(await found(box, { query: 'sharp' })).toEqual([id]);
});

test("a note made in one worktree names its branch in another, and its paths are the repository's", async () => {
  const box = sandbox();
  const worktree = join(box.home, 'shop-api-refunds');
  box.git(box.project, 'worktree', 'add', '-b', 'refunds', worktree);
  const input = {
    content: `Refund rules live in ${join(worktree, 'rules.ts')}`,
    paths: [join(worktree, 'src', '*.ts')],
  };
  await box.invoke('memory.record', input, { cwd: worktree });
  expect((await box.invoke('memory.search', { query: 'refund rules' })).results).toMatchObject([
    { content: 'Refund rules live in rules.ts', branch: 'refunds', paths: ['src/*.ts'], project: 'shop-api' },
  ]);
});

test('a secret in a note, an edit, a query or an action reaches neither the disk nor a reply', async () => {
  const box = sandbox();
  const key = `ghp_${'a1b2c3d4e5f6'.repeat(3)}`;
  const { call } = await box.mcp();
  const note = await call('memory_record', {
    content: `Deploy with ${key}`,
    tags: [key],
    kind: key,
    paths: [key],
    cues: [key],
  });
  const replies = [
    note,
    await box.invoke('memory.edit', {
      ids: [note.id],
      content: `Deploy using ${key}`,
      addTags: [key],
      cues: [`see ${key}`],
    }),
    await call('memory_query', { query: `deploy ${key}` }),
    await call('memory_get', { id: note.id }),
    await call('policy_check', { action: `deploy --token ${key}` }),
  ];
  const files = readdirSync(box.mioHome).filter((name) => name.startsWith('mio.db'));
  const stored = files.map((name) => readFileSync(join(box.mioHome, name), 'latin1')).join();
  expect(stored).toContain('Deploy using [redacted]');
  expect((stored + JSON.stringify(replies)).includes('a1b2c3d4e5f6')).toBe(false);
});

test('tags that differ only in case are one, on a note and among the facets', async () => {
  const box = sandbox();
  const { id, tags } = await box.invoke('memory.record', {
    content: 'Deploys are blue-green',
    tags: ['infra', 'Infra'],
  });
  expect(tags).toEqual(['infra']);
  await box.invoke('memory.record', { content: 'Logs are kept a week', tags: ['INFRA'] });
  expect((await box.invoke('memory.facets')).tags).toEqual([{ name: 'infra', count: 2 }]);
  expect((await box.invoke('memory.edit', { ids: [id], removeTags: ['Infra'] })).notes[0].tags).toEqual([]);
});

test('a superseded note has given its pin away, and is not listed as pinned', async () => {
  const box = sandbox();
  const old = await box.invoke('memory.record', { content: 'Deploys happen on Fridays', pinned: true });
  const { id } = await box.invoke('memory.record', { content: 'Deploys happen daily', supersedes: old.id });
  expect(await found(box, { pinned: true })).toEqual([id]);
  expect((await box.invoke('memory.search')).results.map(({ pinned }) => pinned)).toEqual([true, undefined]);
});
