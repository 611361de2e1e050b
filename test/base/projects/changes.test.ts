import { cpSync, mkdirSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ensureProject, projectOf } from '../../../core/base/projects/identity.ts';
import { refreshProjects } from '../../../core/base/projects/refresh.ts';
import { sessionStartContext } from '../../../core/memory/recall/opening.ts';
import { fileContext, promptContext } from '../../../core/memory/recall/unasked.ts';
import { observeOnce, storedTurns } from '../../memory/observer/samples.ts';
import { sandbox } from '../../support/sandbox.ts';
import { codexWork, moved, SHOP, setOrigin, tick, work } from './support.ts';

const OTHER = 'git@example.com:client-b/other.git';
const idOf = (box, folder) => projectOf(box.mio, folder).id;
const remember = (box, cwd, content, more) => box.invoke('memory.record', { content, ...more }, { cwd });
const found = async (box, cwd, query) =>
  (await box.invoke('memory.search', { query }, { cwd })).results.map(({ content }) => content);

function known(origin) {
  const box = sandbox();
  if (origin) setOrigin(box, box.project, origin);
  return { box, id: ensureProject(box.mio, box.project).id };
}

/** As a database of the first schema has them. */
const dropMarks = ({ mio }) => mio.store.write([], () => mio.store.run('UPDATE project_roots SET mark = NULL'));

describe.each([
  ['with an origin', SHOP],
  ['with no origin', undefined],
])('a repository %s', (_, origin) => {
  test('keeps its project when it is renamed, and when it is renamed back', async () => {
    const { box, id } = known(origin);
    const renamed = moved(box, box.project, 'store');
    expect(ensureProject(box.mio, renamed).id).toBe(id);
    expect((await box.invoke('projects.list')).projects).toMatchObject([{ id, roots: [renamed] }]);
    ensureProject(box.mio, moved(box, renamed, 'shop-api'));
    expect((await box.invoke('projects.list')).projects).toMatchObject([{ id, roots: [box.project] }]);
  });

  test('keeps its project when it is renamed and gets another origin, both unseen', () => {
    const { box, id } = known(origin);
    setOrigin(box, box.project, OTHER);
    expect(idOf(box, moved(box, box.project, 'store'))).toBe(id);
  });

  test.each([true, false])('leaves its path to another project (move seen: %s)', async (isSeen) => {
    const { box, id } = known(origin);
    await remember(box, box.project, 'Client A deploys through the bastion', { pinned: true });
    const away = moved(box, box.project, 'client-a');
    if (isSeen) ensureProject(box.mio, away);
    box.repository('shop-api');
    if (origin) setOrigin(box, box.project, OTHER);
    expect(sessionStartContext(box.mio, { host: 'codex', sessionId: 's', cwd: box.project })).toBeNull();
    await expect(box.invoke('data.forget', { ids: [box.project] })).rejects.toMatchObject({ code: 'not_found' });
    await remember(box, box.project, 'Client B uses MySQL');
    await box.invoke('data.forget', { ids: [box.project] });
    expect(idOf(box, away)).toBe(id);
    expect(await found(box, away, 'client')).toEqual(['Client A deploys through the bastion']);
  });

  test('keeps its project when two swap their paths', () => {
    const { box, id } = known(origin);
    const other = box.repository('other');
    const otherId = ensureProject(box.mio, other).id;
    const aside = moved(box, box.project, 'aside');
    renameSync(other, box.project);
    renameSync(aside, other);
    expect([box.project, other].map((folder) => ensureProject(box.mio, folder).id)).toEqual([otherId, id]);
  });

  test('is not its copy, until it is gone', () => {
    const { box, id } = known(origin);
    const copy = join(box.home, 'copy');
    cpSync(box.project, copy, { recursive: true });
    const later = new Date(Date.now() + 60_000);
    utimesSync(join(copy, '.git/description'), later, later);
    expect(idOf(box, copy)).not.toBe(id);
    rmSync(box.project, { recursive: true });
    expect(idOf(box, copy)).toBe(id);
  });

  test('keeps its project when its history is begun anew in the same folder', () => {
    const { box, id } = known(origin);
    rmSync(join(box.project, '.git'), { recursive: true });
    expect(idOf(box, box.project)).toBe(id);
    box.repository('shop-api');
    expect(idOf(box, box.project)).toBe(id);
  });

  test('gets the unread turns from its time at a path, and its successor the later ones', async () => {
    const { box, id } = known(origin);
    await tick();
    work(box, box.project, 'for client A');
    await tick();
    moved(box, box.project, 'client-a');
    box.repository('shop-api');
    await tick();
    work(box, box.project, 'for client B');
    await observeOnce(box);
    expect((await storedTurns(box)).map(({ projectId }) => projectId)).toEqual([id, idOf(box, box.project)]);
    expect(idOf(box, box.project)).not.toBe(id);
  });
});

describe('origins', () => {
  test.each([undefined, OTHER])('one that follows %s is learned, and a fresh clone takes over', (first) => {
    const { box, id } = known(first);
    setOrigin(box, box.project, SHOP);
    expect(ensureProject(box.mio, box.project).id).toBe(id);
    const clone = setOrigin(box, box.repository('clone'), 'https://example.com/Acme/shop');
    expect(idOf(box, clone)).not.toBe(id);
    rmSync(box.project, { recursive: true });
    expect(idOf(box, clone)).toBe(id);
  });

  test('a clone made again in place is the same project, and a fork is not', () => {
    const { box, id } = known(SHOP);
    rmSync(box.project, { recursive: true });
    setOrigin(box, box.repository('shop-api'), SHOP);
    expect(ensureProject(box.mio, box.project).id).toBe(id);
    rmSync(join(box.project, '.git'), { recursive: true });
    setOrigin(box, box.repository('shop-api'), 'git@example.com:me/shop.git');
    expect(idOf(box, box.project)).not.toBe(id);
  });

  test("a template's next clone does not take over the project that began from it", () => {
    const { box, id } = known(SHOP);
    ensureProject(box.mio, setOrigin(box, box.project, OTHER));
    rmSync(box.project, { recursive: true });
    expect(idOf(box, setOrigin(box, box.repository('shop-api'), SHOP))).not.toBe(id);
  });

  test('a clone takes over although another repository lies at the old path', () => {
    const { box, id } = known(SHOP);
    rmSync(box.project, { recursive: true });
    setOrigin(box, box.repository('shop-api'), OTHER);
    expect(idOf(box, setOrigin(box, box.repository('clone'), SHOP))).toBe(id);
  });

  test('merging the two owners of a path leaves it with the merged project', async () => {
    const { box, id } = known(SHOP);
    rmSync(box.project, { recursive: true });
    const next = ensureProject(box.mio, setOrigin(box, box.repository('shop-api'), OTHER));
    expect(await box.invoke('projects.merge', { from: next.id, into: id })).toMatchObject({ roots: [box.project] });
    expect(idOf(box, box.project)).toBe(id);
  });
});

describe('a plain folder', () => {
  function plain() {
    const box = sandbox();
    const folder = join(box.home, 'thesis');
    mkdirSync(folder);
    return { box, folder, id: ensureProject(box.mio, folder).id };
  }

  test('keeps its project through a rename, and leaves its name to another', () => {
    const { box, folder, id } = plain();
    const renamed = moved(box, folder, 'thesis-old');
    mkdirSync(folder);
    expect(ensureProject(box.mio, folder).id).not.toBe(id);
    expect(idOf(box, renamed)).toBe(id);
  });

  test('keeps its project when it is made again, and when it becomes a repository', () => {
    const { box, folder, id } = plain();
    rmSync(folder, { recursive: true });
    mkdirSync(folder);
    expect(ensureProject(box.mio, folder).id).toBe(id);
    expect(ensureProject(box.mio, setOrigin(box, box.repository('thesis'), SHOP)).id).toBe(id);
  });
});

describe('a project from before the marks', () => {
  test('has changed its origin if the repository is older than the project, and else has lost its path', async () => {
    const { box, id } = known(SHOP);
    dropMarks(box);
    expect(idOf(box, setOrigin(box, box.project, OTHER))).toBe(id);
    await tick();
    rmSync(box.project, { recursive: true });
    expect(idOf(box, setOrigin(box, box.repository('shop-api'), OTHER))).not.toBe(id);
  });

  test('is marked without being worked in', () => {
    const { box, id } = known();
    dropMarks(box);
    refreshProjects(box.mio);
    expect(idOf(box, moved(box, box.project, 'store'))).toBe(id);
  });
});

describe('a transcript that names its origin', () => {
  const gone = (box) => join(box.home, '.codex/worktrees/9f3a/shop');

  test.each(['known', 'known without its origin', 'known under a later origin', 'unknown'])(
    "brings a deleted worktree's turns to a repository that is %s",
    async (state) => {
      const box = sandbox();
      if (state === 'known without its origin') ensureProject(box.mio, box.project);
      setOrigin(box, box.project, SHOP);
      if (/^known($| under)/.test(state)) ensureProject(box.mio, box.project);
      if (state.endsWith('later origin')) ensureProject(box.mio, setOrigin(box, box.project, OTHER));
      codexWork(box, gone(box), 'Round the totals', 'https://me:hunter2@example.com/acme/shop.git');
      await observeOnce(box);
      expect(await storedTurns(box)).toMatchObject([{ projectId: idOf(box, box.project) }]);
      expect((await box.invoke('projects.list')).projects).toHaveLength(1);
      expect(JSON.stringify(box.mio.store.all('SELECT * FROM projects'))).not.toContain('hunter2');
    },
  );

  test("keeps an earlier owner's turns from the repository at its path, which Mio never saw", async () => {
    const box = sandbox();
    codexWork(box, box.project, 'for client A', SHOP, Date.now() - 86_400_000);
    codexWork(box, setOrigin(box, box.project, OTHER), 'for client B', OTHER);
    await observeOnce(box);
    const clone = setOrigin(box, box.repository('client-a'), SHOP);
    expect((await storedTurns(box)).map(({ projectId }) => projectId)).toEqual([
      idOf(box, clone),
      idOf(box, box.project),
    ]);
  });

  test('leaves the turns with a repository that has only changed its origin since', async () => {
    const box = sandbox();
    await tick();
    codexWork(box, setOrigin(box, box.project, OTHER), 'before the transfer', SHOP);
    await observeOnce(box);
    expect(await storedTurns(box)).toMatchObject([{ projectId: idOf(box, box.project) }]);
  });
});

test('a submodule sees the notes of the repository around it, and no other repository inside does', async () => {
  const box = sandbox();
  box.git(box.project, '-c', 'protocol.file.allow=always', 'submodule', 'add', box.repository('ledger'), 'libs/ledger');
  const cwd = join(box.project, 'libs/ledger');
  const outer = 'Invoices are rounded with bankers rounding';
  await remember(box, box.project, outer, { paths: ['libs/ledger/*.ts'] });
  await remember(box, box.project, 'Deploys wait for Friday', { pinned: true });
  await remember(box, cwd, 'Invoices are append-only');
  expect((await found(box, cwd, 'invoices')).sort()).toEqual(['Invoices are append-only', outer]);
  expect(await found(box, cwd, '')).toHaveLength(3);
  expect(await found(box, box.project, 'invoices')).toEqual([outer]);
  expect(await found(box, box.repository('shop-api/vendor/clone'), 'invoices')).toEqual([]);
  const audience = (sessionId) => ({ host: 'codex', sessionId, cwd });
  expect(sessionStartContext(box.mio, audience('a'))).toContain('Friday');
  expect(promptContext(box.mio, audience('b'), 'why are invoices using bankers rounding')).toContain(outer);
  expect(fileContext(box.mio, audience('c'), [join(cwd, 'money.ts')])).toContain(outer);
  await box.invoke('settings.update', { silentProjects: [box.project] });
  expect(sessionStartContext(box.mio, audience('d'))).toBeNull();
});
