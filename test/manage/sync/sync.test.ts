import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hearNewTurns } from '../../../core/memory/rules/hear.ts';
import { addNote, addTurn, edited, ran } from '../../memory/recall/history.ts';
import { everythingIn, filesIn, gitAt, joining, linked, machine, syncAll } from './machines.ts';

test('notes, turns and their fixes arrive in the clone of their project, and only changes travel', async () => {
  const { remote, machines } = await linked('laptop', 'server');
  const [laptop, server] = machines;
  const id = await laptop.record('Refunds go through the gateway');
  const steps = [ran('npm test', 1, 'TypeError: total is not a function'), edited('cart.ts'), ran('npm test')];
  const turn = addTurn(laptop, { prompt: 'Mend the cart', steps });
  await server.record('The queue is SQS');
  addNote(laptop, { content: 'Log in with ghp_0123456789abcdefghijklmnopqrstuvwxyzAB' });
  await syncAll(machines);

  const found = async (query, type) => (await server.invoke('memory.search', { query, types: [type] })).results;
  expect(await found('refunds', 'note')).toMatchObject([{ id }]);
  expect(await found('total is not a function', 'fix')).toHaveLength(1);
  expect(server.mio.store.all('SELECT id, machine FROM turns')).toEqual([{ id: turn, machine: 'laptop' }]);
  expect(laptop.texts().join()).toMatch(/ghp_0123.*SQS/);
  expect(everythingIn(remote)).not.toContain('ghp_0123');

  const before = filesIn(remote);
  for (const box of machines) expect(await box.sync()).toMatchObject({ sent: 0, received: 0, link: { pending: 0 } });
  await server.invoke('memory.pin', { ids: [id], pinned: true });
  expect(await server.sync()).toMatchObject({ sent: 1 });
  expect(await laptop.sync()).toMatchObject({ sent: 0, received: 1, link: { machines: [{ name: 'server' }] } });
  expect(filesIn(remote).filter((name) => !before.includes(name))).toHaveLength(1);
});

test('a choice between two edits of one text holds on every machine', async () => {
  const { machines } = await linked('laptop', 'server');
  const ids = [await machines[0].record('Deploy on Monday')];
  await syncAll(machines);
  await machines[0].invoke('memory.edit', { ids, content: 'Deploy on Tuesday' });
  await machines[1].invoke('memory.edit', { ids, content: 'Deploy on Friday' });
  await syncAll(machines);
  const [{ otherTexts }] = (await machines[0].invoke('sync.status')).conflicts;
  await machines[0].invoke('sync.keep', { id: ids[0], text: 2 });
  for (const box of machines) expect([(await box.sync()).conflicts, box.texts()]).toEqual([[], otherTexts]);
});

test("forgetting reaches another machine's files on the remote, and that machine when it comes back", async () => {
  const { remote, machines } = await linked('laptop', 'away');
  const [laptop, away] = machines;
  const note = await away.record('The walrus merger is in May', { cues: ['tusk'] });
  await away.record('The plan has changed', { supersedes: note });
  const turn = addTurn(away, { prompt: 'Draft the walrus letter', session_id: 's' });
  const passages = JSON.stringify([{ kind: 'summary', text: 'We drafted the walrus letter' }]);
  addTurn(away, { prompt: 'Go on', session_id: 's', passages });
  await syncAll([away, laptop]);
  await away.invoke('memory.edit', { ids: [note], content: 'The walrus merger is in June' });

  await laptop.invoke('data.forget', { ids: [note, turn] });
  await laptop.sync();
  expect(everythingIn(remote)).not.toMatch(/walrus|tusk/);
  away.clock.offset = 30 * 86_400_000;
  expect(await away.sync()).toMatchObject({ forgotten: 2 });
  const copies = machines.map(({ mioHome }) => join(mioHome, 'sync/copy.git'));
  for (const repository of [remote, ...copies]) expect(everythingIn(repository)).not.toMatch(/walrus|tusk/);
  const late = await joining(remote, 'late');
  await late.sync();
  for (const box of [away, late]) expect([box.texts(), box.prompts()]).toEqual([['The plan has changed'], ['Go on']]);
});

const YEAR_MS = 365 * 86_400_000;

test.each([YEAR_MS, -YEAR_MS])(
  'a forgotten project takes all that others had of it, with a clock %i ms off',
  async (offset) => {
    const { remote, machines } = await linked('laptop', 'server');
    const [laptop, server] = machines;
    server.clock.offset = offset;
    await laptop.record('Walrus one');
    await server.record('Elsewhere', { project: server.repository('blog') });
    await syncAll(machines);
    await server.record('Walrus two');
    await server.sync();
    await server.record('Walrus three');
    await laptop.invoke('data.forget', { ids: [laptop.project] });
    await laptop.sync();
    expect(everythingIn(remote)).not.toMatch(/Walrus|shop/);
    await laptop.record('Anew');
    await laptop.sync();
    await server.sync();
    await server.record('Afresh');
    await syncAll([server, laptop]);
    for (const box of machines) expect(box.texts()).toEqual(['Afresh', 'Anew', 'Elsewhere']);
  },
);

test('the forgetting of a project spares the machines that it did not sync with then', async () => {
  const { remote, machines } = await linked('laptop');
  const [laptop, early, late] = [...machines, machine(), machine()];
  await late.record('Of the late one');
  for (const box of [laptop, early]) {
    await box.record('Walrus');
    await box.invoke('data.forget', { ids: [box.project] });
  }
  await laptop.record('Afresh');
  await laptop.sync();
  for (const box of [early, late]) await box.invoke('sync.init', { remote });
  await syncAll([laptop, early, late]);
  for (const box of [laptop, early, late]) expect(box.texts()).toEqual(['Afresh', 'Of the late one']);
});

test('a project is not forgotten again when another machine refills the remote that this one joined anew', async () => {
  const { remote, machines } = await linked('laptop', 'server');
  const [laptop] = machines;
  await laptop.record('Walrus');
  await laptop.invoke('data.forget', { ids: [laptop.project] });
  await syncAll(machines);
  await laptop.record('Afresh');
  gitAt(remote, ['update-ref', '-d', 'refs/heads/mio-sync']);
  await laptop.invoke('sync.init', { remote });
  await syncAll(machines);
  for (const box of machines) expect(box.texts()).toEqual(['Afresh']);
});

test('an old forgetting of a project spares a new machine that was first on an emptied remote', async () => {
  const { remote, machines } = await linked('laptop');
  const [laptop, late] = [...machines, machine()];
  await laptop.record('Walrus');
  await laptop.invoke('data.forget', { ids: [laptop.project] });
  await laptop.sync();
  gitAt(remote, ['update-ref', '-d', 'refs/heads/mio-sync']);
  await late.record('Of the late one');
  await late.invoke('sync.init', { remote });
  await syncAll([late, laptop, late]);
  for (const box of [laptop, late]) expect(box.texts()).toEqual(['Of the late one']);
});

async function byExport([from, to]) {
  const { path } = await from.invoke('data.export', { path: join(from.home, 'all.jsonl'), overwrite: true });
  await to.invoke('data.import', { path });
}

test.each([
  ['sync', syncAll],
  ['export', byExport],
])('a dismissal and its undoing travel by %s, whatever the clocks say', async (_, carry) => {
  const [laptop, server] = (await linked('laptop', 'server')).machines;
  laptop.clock.offset = YEAR_MS;
  const steps = [ran('python a.py', 127, 'bash: python: command not found'), ran('python3 a.py')];
  addTurn(laptop, { prompt: 'From now on, always use pnpm instead of npm.', steps, started_at: Date.now() });
  await hearNewTurns(laptop.mio);
  const { rules, pitfalls } = await laptop.invoke('learn.list');
  async function decide(box, dismissed) {
    for (const { id } of [...rules, ...pitfalls]) await box.invoke('learn.dismiss', { id, dismissed });
  }
  async function standing(box) {
    const listed = await box.invoke('learn.list', { all: true });
    return [listed.rules.length, listed.pitfalls.length, box.mio.store.get('SELECT dismissed FROM sayings').dismissed];
  }
  await decide(laptop, true);
  await carry([laptop, server]);
  expect(await standing(server)).toEqual([0, 0, 1]);
  await decide(server, false);
  await carry([laptop, server]);
  await carry([server, laptop]);
  for (const box of [laptop, server]) expect(await standing(box)).toEqual([1, 1, 0]);
});

test('a rule travels with its evidence, and goes with it', async () => {
  const { remote, machines } = await linked('laptop', 'server');
  const [laptop, server] = machines;
  const turn = addTurn(laptop, { prompt: 'From now on, always use pnpm instead of npm.' });
  await hearNewTurns(laptop.mio);
  await syncAll(machines);
  expect(server.texts()).toEqual([expect.stringContaining('pnpm')]);
  expect(server.mio.store.all('SELECT turn_id FROM sayings')).toEqual([{ turn_id: turn }]);
  await server.invoke('data.forget', { ids: [turn] });
  await syncAll([server, laptop]);
  expect(laptop.texts()).toEqual([]);
  expect(everythingIn(remote)).not.toContain('pnpm');
});

test('a rule goes with its forgotten turn on a machine whose history limit kept that turn out', async () => {
  const { remote, machines } = await linked('laptop', 'server');
  const [laptop, server] = machines;
  await server.invoke('settings.update', { historyDays: 7 });
  const started_at = Date.now() - 20 * 86_400_000;
  const turn = addTurn(laptop, { prompt: 'From now on, always use pnpm instead of npm.', started_at });
  await hearNewTurns(laptop.mio);
  await syncAll(machines);
  expect([server.texts(), server.prompts()]).toEqual([[expect.stringContaining('pnpm')], []]);
  await laptop.invoke('data.forget', { ids: [turn] });
  await syncAll(machines);
  for (const box of machines) expect(box.texts()).toEqual([]);
  expect(everythingIn(remote)).not.toContain('pnpm');
});

test('a rule that was learned only from an excluded host stays here with its evidence', async () => {
  const { remote, machines } = await linked('laptop');
  const [laptop] = machines;
  addTurn(laptop, { prompt: 'From now on, always use pnpm instead of npm.', host: 'codex' });
  await hearNewTurns(laptop.mio);
  await laptop.invoke('settings.update', { excludedHosts: ['codex'] });
  await laptop.sync();
  expect(laptop.texts()).toEqual([expect.stringContaining('pnpm')]);
  expect(everythingIn(remote)).not.toContain('pnpm');
  await laptop.invoke('settings.update', { excludedHosts: [] });
  expect(await laptop.sync()).toMatchObject({ sent: 2 });
});

test('a folder that is begun anew with a passphrase keeps nothing of what it held in the clear', async () => {
  const { remote, machines } = await linked('laptop');
  const [laptop] = machines;
  await laptop.record('Walrus one');
  await laptop.sync();
  gitAt(remote, ['update-ref', '-d', 'refs/heads/mio-sync']);
  await laptop.invoke('sync.init', { remote, passphrase: 'a long passphrase' });
  expect(await laptop.sync()).toMatchObject({ sent: 1 });
  expect(everythingIn(remote)).not.toContain('Walrus');
});

test('a restore of an older backup lets out no project that is kept off sync', async () => {
  const { remote, machines } = await linked('laptop');
  const [laptop] = machines;
  await laptop.record('Walrus one');
  const { path } = await laptop.invoke('data.backup');
  await laptop.invoke('settings.update', { unsyncedProjects: [laptop.project] });
  await laptop.sync();
  await laptop.invoke('data.restore', { path });
  await laptop.sync();
  expect(everythingIn(remote)).not.toContain('Walrus');
});

test('exclusions travel before the turns that they keep out, and so does lifting them', async () => {
  const { remote, machines } = await linked('laptop', 'server');
  const [laptop, server] = machines;
  addTurn(server, { prompt: 'Work under an NDA' });
  await laptop.invoke('settings.update', { excludedProjects: [laptop.project], silentHosts: ['pi'], commands: 'off' });
  await syncAll(machines);
  const [{ id }] = (await server.invoke('projects.list')).projects;
  const settings = { excludedProjects: [id], silentHosts: ['pi'], commands: 'host' };
  expect(await server.invoke('settings.get')).toMatchObject(settings);
  expect(everythingIn(remote)).not.toContain('NDA');
  await server.invoke('settings.update', { excludedProjects: [] });
  await syncAll([server, laptop]);
  expect(await laptop.invoke('settings.get')).toMatchObject({ excludedProjects: [], silentHosts: ['pi'] });
});

test('a project that is kept off sync leaves the remote, stays where it is, and can come back', async () => {
  const { remote, machines } = await linked('laptop', 'server');
  const [laptop, server] = machines;
  await laptop.record('Walrus one');
  await laptop.record('For all', { scope: 'global' });
  await syncAll(machines);
  await laptop.invoke('settings.update', { unsyncedProjects: [laptop.project] });
  await server.record('Walrus two');
  addTurn(laptop, { prompt: 'Walrus three' });
  await syncAll(machines);
  expect(everythingIn(remote)).not.toContain('Walrus');
  expect(laptop.texts()).toEqual(['For all', 'Walrus one']);
  await laptop.invoke('settings.update', { unsyncedProjects: [] });
  await syncAll(machines);
  expect([laptop.texts(), server.prompts()]).toEqual([['For all', 'Walrus one', 'Walrus two'], ['Walrus three']]);
});

test('a restore loses no edit that was synced, and takes none from other machines', async () => {
  const { machines } = await linked('laptop', 'server');
  const [laptop, server] = machines;
  const ids = [await laptop.record('Port 1')];
  const { path } = await laptop.invoke('data.backup');
  await laptop.invoke('memory.edit', { ids, content: 'Port 2' });
  await laptop.record('Later');
  await syncAll(machines);
  await laptop.invoke('data.restore', { path });
  expect(laptop.texts()).toEqual(['Port 1']);
  await laptop.invoke('memory.edit', { ids, content: 'Port 3' });
  await syncAll(machines);
  const [{ content, otherTexts }] = (await server.invoke('sync.status')).conflicts;
  expect([content, ...otherTexts].sort()).toEqual(['Port 2', 'Port 3']);
  for (const box of machines) expect(box.texts()).toEqual(['Later', content]);
});

test('a copied home writes under a name of its own, and both keep their edits', async () => {
  const { remote, machines } = await linked('laptop');
  const [laptop, copy] = [machines[0], machine()];
  await laptop.record('Before');
  laptop.mio.close();
  cpSync(laptop.mioHome, copy.mioHome, { recursive: true });
  await laptop.record('On the original');
  await copy.record('On the copy');
  await syncAll([laptop, copy]);
  for (const box of [laptop, copy]) expect(box.texts()).toEqual(['Before', 'On the copy', 'On the original']);
  const writers = filesIn(remote).flatMap((name) => /\.(m_\w+)\./.exec(name)?.[1] ?? []);
  expect(new Set(writers).size).toBe(2);
});

test('sync off keeps the memory, and notes no more changes', async () => {
  const [laptop] = (await linked('laptop')).machines;
  expect(await laptop.invoke('sync.off')).toEqual({ link: null, conflicts: [] });
  await laptop.record('Offline');
  expect(laptop.mio.store.all('SELECT * FROM sync_outbox')).toEqual([]);
  await expect(laptop.sync()).rejects.toThrow('mio sync init');
});
