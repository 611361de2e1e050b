import { appendFileSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { keptOut, takeKeptOut } from '../../../core/base/kept-out/snapshot.ts';
import { ensureProject } from '../../../core/base/projects/identity.ts';
import { HOST_NAMES } from '../../../core/contract/host-names.ts';
import { observe } from '../../../core/memory/observer/pass.ts';
import { claudeSession, jsonLines, observeOnce, sample, storedTurns } from '../../memory/observer/samples.ts';
import { sandbox } from '../../support/sandbox.ts';
import { codexWork, moved, SHOP, setOrigin, tick, work } from '../projects/support.ts';

const DAY = 86_400_000;
const change = (box, settings) => box.invoke('settings.update', settings);
const stored = async (box) => (await storedTurns(box)).map(({ prompt }) => prompt).sort();

async function read(box, input) {
  await observeOnce(box, input);
  return stored(box);
}

/** As the runtime reads: without being asked. */
async function readUnasked(box) {
  await observe(box.mio, { hosts: HOST_NAMES, inBackground: true });
  return stored(box);
}

function folder(box, path) {
  mkdirSync(join(box.home, path), { recursive: true });
  return join(box.home, path);
}

function worktree(box, repository, name) {
  box.git(repository, 'worktree', 'add', '-b', name, join(box.home, name));
  return join(box.home, name);
}

describe('the first run', () => {
  function history() {
    const box = sandbox();
    work(box, box.project, 'by Claude Code');
    codexWork(box, box.project, 'by Codex');
    return box;
  }

  test('reads nothing unasked, and status and doctor say so', async () => {
    const box = history();
    expect(await readUnasked(box)).toEqual([]);
    expect(box.mio.store.all('SELECT * FROM transcripts')).toEqual([]);
    expect(await box.invoke('observer.status')).toMatchObject({ waiting: true, running: false });
    expect((await box.run(['status'])).stdout).toContain('waits for your choice');
    expect(JSON.stringify(await box.invoke('hosts.doctor'))).toContain('waits for your choice');
  });

  test('a request for one host chooses that host, and a rescan no further one', async () => {
    const box = history();
    await observeOnce(box, { host: 'codex' });
    expect(await readUnasked(box)).toEqual(['by Codex']);
    expect(await read(box, { rescan: true })).toEqual(['by Codex']);
    expect(await read(box)).toEqual(['by Claude Code', 'by Codex']);
  });

  test('finishing it chooses every host that is not excluded, unless it names them', async () => {
    const [box, later] = [history(), history()];
    await change(box, { onboarded: true, excludedHosts: ['codex'] });
    expect(await readUnasked(box)).toEqual(['by Claude Code']);
    await change(later, { onboarded: true, chosenHosts: [] });
    expect(await readUnasked(later)).toEqual([]);
  });

  test('is over for a database of the first schema', async () => {
    const box = history();
    cpSync(join(import.meta.dirname, '../../fixtures/databases/format-1.db'), join(box.mioHome, 'mio.db'));
    expect((await box.invoke('settings.get')).chosenHosts).toEqual(expect.arrayContaining(['claude-code', 'cursor']));
  });
});

describe('an excluded repository stays out', () => {
  const clone = (box, url) => setOrigin(box, box.repository('clone'), url);
  const places = {
    'after a rename': (box) => moved(box, box.project, 'renamed'),
    'in a worktree': (box) => worktree(box, box.project, 'tree'),
    'in a worktree that was deleted': (box) => {
      const tree = worktree(box, box.project, 'tree');
      rmSync(tree, { recursive: true });
      return tree;
    },
    'in a clone, its origin added since': (box) => setOrigin(box, box.project, SHOP) && clone(box, SHOP),
    'in a clone that has its old origin': async (box) => {
      ensureProject(box.mio, setOrigin(box, box.project, SHOP));
      setOrigin(box, box.project, 'git@example.com:acme/store.git');
      return clone(box, 'https://example.com/ACME/shop');
    },
    'in a fork that has it upstream': (box) => {
      setOrigin(box, box.project, SHOP);
      box.git(clone(box, 'git@example.com:me/shop.git'), 'remote', 'add', 'upstream', SHOP);
      return join(box.home, 'clone');
    },
    'in a clone of its folder': (box) => box.git(box.home, 'clone', box.project, 'clone') || join(box.home, 'clone'),
    'in a copy of its folder': (box) => {
      cpSync(box.project, join(box.home, 'copy'), { recursive: true, preserveTimestamps: true });
      return join(box.home, 'copy');
    },
    'in a repository inside it': (box) => box.repository('shop-api/vendor/lib'),
    'in a project that it was merged into': async (box) => {
      const other = box.repository('other');
      await box.invoke('projects.merge', { from: box.project, into: other });
      return other;
    },
    'after it was forgotten': async (box) => (await box.invoke('data.forget', { ids: [box.project] })) && box.project,
  };

  test.each(Object.keys(places))('%s', async (name) => {
    const box = sandbox();
    await change(box, { excludedProjects: [box.project] });
    work(box, await places[name](box), 'secret', Date.now() + 1000);
    work(box, box.repository('blog'), 'open');
    expect(await read(box)).toEqual(['open']);
  });

  test('when a clone or worktree is deleted and all is read again, or a transcript names its origin', async () => {
    const box = sandbox();
    await change(box, { excludedProjects: [setOrigin(box, box.project, SHOP)] });
    const second = clone(box, SHOP);
    const folders = [worktree(box, second, 'tree'), second];
    for (const cwd of folders) work(box, cwd, 'secret');
    codexWork(box, join(box.home, 'never-seen'), 'secret', SHOP);
    expect(await read(box)).toEqual([]);
    expect((await box.invoke('projects.list')).projects[0]).toMatchObject({ name: 'clone', excludedWith: 'shop-api' });
    for (const cwd of folders) rmSync(cwd, { recursive: true });
    expect(await read(box, { rescan: true })).toEqual([]);
  });

  test('and takes no other repository at its path with it', async () => {
    const box = sandbox();
    await change(box, { excludedProjects: [setOrigin(box, box.project, SHOP)] });
    await tick();
    work(box, box.project, 'secret');
    await tick();
    rmSync(box.project, { recursive: true });
    setOrigin(box, box.repository('shop-api'), 'git@example.com:me/blog.git');
    await tick();
    work(box, box.project, 'open');
    expect(await read(box)).toEqual(['open']);
  });
});

describe('an excluded plain folder', () => {
  test('covers all below it, also under a new name, and no neighbour', async () => {
    const box = sandbox();
    await change(box, { excludedProjects: [folder(box, 'clients')] });
    work(box, folder(box, 'clients/acme/docs'), 'secret');
    work(box, join(box.home, 'clients/gone'), 'secret');
    work(box, worktree(box, box.repository('clients/bank'), 'tree'), 'secret');
    work(box, folder(box, 'clients-public'), 'open');
    expect(await read(box)).toEqual(['open']);
    work(box, join(moved(box, join(box.home, 'clients'), 'customers'), 'acme'), 'secret');
    expect(await read(box, { rescan: true })).toEqual(['open']);
  });

  test('is only itself when it is the home folder', async () => {
    const box = sandbox();
    await change(box, { excludedProjects: [box.home] });
    work(box, box.home, 'secret');
    work(box, box.project, 'open');
    expect(await read(box)).toEqual(['open']);
  });
});

describe.each(['excludedHosts', 'excludedProjects'])('%s', (setting) => {
  const nameIn = (box) => (setting === 'excludedHosts' ? 'claude' : box.project);

  test('letting back in reads the excluded time only on request', async () => {
    const box = sandbox();
    const session = claudeSession(box);
    session.write(session.prompt('before'));
    await observeOnce(box);
    await change(box, { [setting]: [nameIn(box)] });
    await tick();
    appendFileSync(session.path, jsonLines([session.answer('secret answer'), ...session.turn('during')]));
    await observeOnce(box);
    const { stderr } = await box.run(['settings', 'reset', setting]);
    await tick();
    appendFileSync(session.path, jsonLines(session.turn('later')));
    expect(await read(box, { rescan: true })).toEqual(['before', 'later']);
    expect(JSON.stringify(await storedTurns(box))).not.toContain('secret');
    await box.run(/"mio (settings catch-up .*)"/.exec(stderr)[1].split(' '));
    expect(await read(box)).toEqual(['before', 'during', 'later']);
  });

  test('excluding deletes nothing but gives the command, and what that deletes can be read again', async () => {
    const box = sandbox();
    work(box, box.project, 'secret');
    codexWork(box, box.repository('blog'), 'open');
    await box.invoke('memory.record', { content: 'A note' });
    await observeOnce(box);
    const { stderr } = await box.run(['settings', 'set', setting, nameIn(box)]);
    expect(stderr).toContain('still holds 1 turn from 1 session');
    expect(await stored(box)).toEqual(['open', 'secret']);
    expect(await box.json(/"mio (settings prune .*)"/.exec(stderr)[1].split(' '))).toMatchObject({ turns: 1 });
    expect(await read(box)).toEqual(['open']);
    expect(box.mio.store.all('SELECT id FROM notes')).toHaveLength(1);
    await change(box, { [setting]: [] });
    await box.invoke('settings.catchUp');
    expect(await read(box)).toEqual(['open', 'secret']);
  });
});

test("a session of Cursor's, which has no times, does not bring the excluded time along", async () => {
  const box = sandbox();
  const turn = (content) =>
    jsonLines([
      { role: 'user', message: { content } },
      { type: 'turn_ended', status: 'success' },
    ]);
  await change(box, { excludedHosts: ['cursor'] });
  const file = box.write(sample('cursor', 'success.jsonl').path, turn('during'));
  await change(box, { excludedHosts: [] });
  await tick();
  appendFileSync(file, turn('later'));
  expect(await read(box)).not.toContain('during');
});

test('pruning counts a turn once, reaches clones, and leaves what was not named', async () => {
  const box = sandbox();
  work(box, setOrigin(box, box.project, SHOP), 'old in the shop', Date.now() - 3 * DAY);
  work(box, setOrigin(box, box.repository('clone'), SHOP), 'in a clone');
  work(box, box.repository('blog'), 'old in the blog', Date.now() - 3 * DAY);
  await observeOnce(box);
  await expect(
    box.invoke('settings.prune', { parts: [{ setting: 'excludedProjects', names: ['blog'] }] }),
  ).rejects.toMatchObject({ code: 'invalid_input' });
  await change(box, { historyDays: 1, excludedProjects: [box.project] });
  expect(await box.invoke('settings.outside')).toMatchObject({ turns: 3, parts: [{}, {}, { name: null, turns: 2 }] });
  await box.invoke('settings.prune', { parts: [{ setting: 'excludedProjects' }] });
  expect(await stored(box)).toEqual(['old in the blog']);
  await box.invoke('settings.prune');
  expect(await stored(box)).toEqual([]);
  await change(box, { historyDays: null });
  expect(await read(box)).toEqual(['old in the blog']);
});

describe('what is kept out outlives the database', () => {
  async function keepOut(box) {
    await change(box, { paused: true });
    await tick();
    work(box, box.project, 'in a pause');
    await tick();
    await change(box, { paused: false, excludedHosts: ['codex'], historyDays: 2 });
    codexWork(box, box.project, 'in an excluded time');
    await change(box, { excludedHosts: [], excludedProjects: [setOrigin(box, box.repository('nda'), SHOP)] });
    await tick();
    work(box, setOrigin(box, box.repository('nda-clone'), SHOP), 'in an excluded project');
    work(box, box.project, 'open');
  }

  test('in a new one', async () => {
    const box = sandbox();
    await keepOut(box);
    work(box, box.project, 'too old', Date.now() - 3 * DAY);
    box.mio.close();
    for (const name of readdirSync(box.mioHome)) if (name.startsWith('mio.db')) rmSync(join(box.mioHome, name));
    expect(await read(box)).toEqual(['open']);
  });

  test('in an older one, which was paused', async () => {
    const box = sandbox();
    await change(box, { paused: true });
    box.mio.close();
    const older = readFileSync(join(box.mioHome, 'mio.db'));
    await keepOut(box);
    box.mio.close();
    writeFileSync(join(box.mioHome, 'mio.db'), older);
    expect(await read(box)).toEqual(['open']);
  });

  test('and the database outlives a damaged copy', async () => {
    const box = sandbox();
    await keepOut(box);
    writeFileSync(join(box.mioHome, 'kept-out.json'), '{"stamp');
    expect(await read(box)).toEqual(['open']);
    expect(JSON.parse(readFileSync(join(box.mioHome, 'kept-out.json'), 'utf8')).excludedProjects).toHaveLength(1);
  });

  test('in another store, where taking it again does not undo a later choice', async () => {
    const [box, other] = [sandbox(), sandbox()];
    await keepOut(box);
    const snapshot = JSON.parse(JSON.stringify(keptOut(box.mio)));
    takeKeptOut(other.mio, snapshot);
    work(other, setOrigin(other, other.project, SHOP), 'secret');
    expect(await read(other)).toEqual([]);
    await change(other, { excludedProjects: [] });
    takeKeptOut(other.mio, snapshot);
    expect((await other.invoke('settings.get')).excludedProjects).toEqual([]);
  });
});
