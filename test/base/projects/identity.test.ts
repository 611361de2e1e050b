import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ensureProject, projectOf, repositoryPath } from '../../../core/base/projects/identity.ts';
import { locate, originOf } from '../../../core/base/projects/locate.ts';
import { filesHolding } from '../../manage/data/history.ts';
import { sandbox } from '../../support/sandbox.ts';

function withWorktree(box) {
  const worktree = join(box.home, 'trees', 'feature');
  box.git(box.project, 'worktree', 'add', '-b', 'feature/tax', worktree);
  return worktree;
}

test('two unrelated repositories of one name, a worktree and a subfolder are two projects', async () => {
  const box = sandbox();
  const other = box.repository('elsewhere/shop-api');
  const worktree = withWorktree(box);
  const subfolder = join(box.project, 'src', '购物车');
  mkdirSync(subfolder, { recursive: true });
  for (const cwd of [worktree, subfolder, box.project, other])
    await box.json(['remember', `Note from ${cwd}`], { cwd });
  const { projects } = await box.json(['projects']);
  expect(projects.map(({ name }) => name)).toEqual(['shop-api', 'shop-api']);
  expect(projects.map(({ roots }) => roots)).toEqual(expect.arrayContaining([[box.project, worktree], [other]]));
  expect(projectOf(box.mio, worktree)).toMatchObject({ root: worktree, branch: 'feature/tax' });
  const { error } = await box.json(['remember', 'x', '--project', 'shop-api'], { cwd: box.home });
  expect(error.code).toBe('ambiguous');
});

test('a link, and a worktree that has been deleted, lead to the same project', () => {
  const box = sandbox();
  const worktree = withWorktree(box);
  const { id } = ensureProject(box.mio, worktree);
  rmSync(worktree, { recursive: true });
  symlinkSync(box.project, join(box.home, 'link'), 'junction');
  expect(ensureProject(box.mio, join(worktree, 'src')).id).toBe(id);
  expect(projectOf(box.mio, join(box.home, 'link')).id).toBe(id);
});

test('a dotfiles repository in the home does not swallow plain folders', () => {
  const box = sandbox();
  box.repository('.');
  box.write('notes/a.txt', '');
  expect(projectOf(box.mio, join(box.home, 'notes')).name).toBe('notes');
});

test('a folder from another system keeps its own name', () => {
  expect(ensureProject(sandbox().mio, 'C:\\Users\\dev\\billing-api').name).toBe('billing-api');
});

test.each([
  'git@example.com:shop/api.git',
  'https://me:pw@example.com/shop/api',
  'ssh://git@example.com:22/shop/api.git',
])('the origin of %s has no credentials', (url) => {
  const box = sandbox();
  box.git(box.project, 'remote', 'add', 'origin', url);
  expect(originOf(locate(box.project, box.home))).toBe('example.com/shop/api');
});

test('paths are kept relative to the worktree, also when reached through a link', () => {
  const box = sandbox();
  const link = join(box.home, 'link');
  symlinkSync(box.project, link, 'junction');
  expect(repositoryPath(box.project, join(box.project, 'src'), 'cart.js')).toBe('src/cart.js');
  expect(repositoryPath(box.project, link, join(link, 'src', 'cart.js'))).toBe('src/cart.js');
  expect(repositoryPath(box.project, box.project, join(box.home, 'other.js'))).toBe(join(box.home, 'other.js'));
});

test('a merged project leads to its target', async () => {
  const box = sandbox();
  const old = box.repository('old-api');
  await box.json(['remember', 'Refunds go through the ledger'], { cwd: old });
  const merged = await box.json(['projects', 'merge', old, '.']);
  expect(merged.roots.toSorted()).toEqual([old, box.project]);
  expect((await box.json(['projects', 'rename', 'shop-api', '商店'])).name).toBe('商店');
  expect((await box.json(['projects'])).projects).toHaveLength(1);
  expect(projectOf(box.mio, old)).toMatchObject({ id: merged.id, name: '商店' });
});

test('a mistyped project is refused, not taken for the current one', async () => {
  const box = sandbox();
  await box.json(['remember', 'Refunds go through the ledger']);
  expect((await box.json(['remember', 'x', '--project', 'shop-apj'])).error.code).toBe('not_found');
});

test("a merged project's choice of write-back goes with it, unless the target has its own", async () => {
  const box = sandbox();
  const [old, older] = [box.repository('old-api'), box.repository('older-api')];
  await box.invoke('settings.update', { writeBackProjects: { [old]: false, [older]: true } });
  const { id } = await box.invoke('projects.merge', { from: old, into: box.project });
  await box.invoke('projects.merge', { from: older, into: box.project });
  expect((await box.invoke('settings.get')).writeBackProjects).toEqual({ [id]: false });
});

test('a secret given as the name of a project is not stored', async () => {
  const box = sandbox();
  const secret = `ghp_${'aB3dE5gH7j'.repeat(4)}`;
  await box.invoke('projects.rename', { project: box.project, name: `shop ${secret}` });
  const { call } = await box.mcp();
  await call('mio.memory.record', { content: 'Refunds go through the ledger', project: secret });
  await call('mio.observer.ingest', { trace_id: 'one', event_type: 'error', payload: {}, project: secret });
  expect((await call('mio.memory.query', { query: 'refunds', project: secret })).results).toHaveLength(1);
  expect((await box.invoke('projects.list')).projects.map(({ name }) => name)).toEqual([
    '[redacted]',
    'shop [redacted]',
  ]);
  expect(filesHolding(box, secret)).toEqual([]);
});
