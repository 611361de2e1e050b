import { readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ensureProject } from '../../../core/base/projects/identity.ts';
import { scrubIndex } from '../../../core/memory/index/upkeep.ts';
import { unindexNote } from '../../../core/memory/notes/indexing.ts';
import { unindexTurn } from '../../../core/memory/observer/turn-indexing.ts';
import { sandbox } from '../../support/sandbox.ts';
import { addNote, addTurn, edited, ran } from '../recall/history.ts';

const DAY = 86_400_000;
const search = async (box, input, caller) => (await box.invoke('memory.search', input, caller)).results;
const found = async (...args) => (await search(...args)).map(({ id }) => id);

test('with equal words, pinned notes lead notes, and notes lead turns', async () => {
  const box = sandbox();
  const pinned = addNote(box, { content: 'webhook retries', pinned: 1 });
  const reused = addNote(box, { content: 'webhook retries', reuse_count: 2 });
  const note = addNote(box, { content: 'webhook retries' });
  const turn = addTurn(box, { prompt: 'webhook retries', verification: 'passed' });
  expect(await found(box, { query: 'webhook' })).toEqual([pinned, reused, note, turn]);
});

test("a typo in another project's records does not stop its correction here", async () => {
  const box = sandbox();
  const id = addNote(box, { content: 'Invoices are numbered by the ledger' });
  addTurn(box, { prompt: 'fix the invioces', cwd: box.home });
  expect(await found(box, { query: 'invioces' })).toEqual([id]);
});

test('in a project that has rested for years, a month is the last one that it saw', async () => {
  const box = sandbox();
  const [may] = [4, 7].map((month) => addTurn(box, { prompt: 'webhook', started_at: Date.UTC(2021, month, 15) }));
  expect(await found(box, { query: 'what did we do in May' })).toEqual([may]);
});

test.each([
  ['passing checks', 'webhook', { verification: 'passed' }, { verification: 'failed' }],
  ["the asker's branch", 'webhook', { branch: 'main' }, { branch: 'other' }],
  ['a branch that the question names', 'webhook on fix/retry', { branch: 'fix/retry' }, { branch: 'main' }],
  ['a host that the question names', 'what did Claude say on the webhook', { host: 'claude-code' }, { host: 'codex' }],
  ['a date in the question', 'webhook in May 2024', { started_at: Date.UTC(2024, 4, 15) }, {}],
])('%s puts the older of two turns first', async (_, query, better, worse) => {
  const box = sandbox();
  const ids = [better, worse].map((fields) => addTurn(box, { prompt: 'webhook', ...fields }));
  expect(await found(box, { query })).toEqual(ids);
});

test("a turn gains from its neighbour's words, and one session does not fill the page", async () => {
  const box = sandbox();
  addTurn(box, { session_id: 'a', prompt: 'Look at the webhook' });
  const inContext = addTurn(box, { session_id: 'a', prompt: 'Add retries' });
  const alone = addTurn(box, { session_id: 'b', prompt: 'Add retries' });
  expect((await found(box, { query: 'retries webhook' })).filter((id) => [inContext, alone].includes(id))).toEqual([
    inContext,
    alone,
  ]);
  const other = addTurn(box, { session_id: 'c', prompt: 'Tune kafka' });
  for (let count = 0; count < 20; count++) addTurn(box, { session_id: 'd', prompt: 'Tune kafka' });
  expect(await found(box, { query: 'kafka' })).toContain(other);
});

test('a question that names only a time lists that time', async () => {
  const box = sandbox();
  const noon = new Date().setHours(12);
  const ids = [0, 1, 2].map((days) => addTurn(box, { prompt: 'Tidy up', started_at: noon - days * DAY }));
  expect(await found(box, { query: 'what did we work on yesterday?' })).toEqual([ids[1]]);
});

test('an old record is found by common words that stand together only there', async () => {
  const box = sandbox();
  const words = Array.from({ length: 60 }, (_, at) => `unused${at}`).join(' ');
  const project_id = ensureProject(box.mio, box.project).id;
  const id = addTurn(box, { prompt: 'webhook kafka' });
  box.mio.store.write('turns', () => {
    for (let at = 0; at < 800; at++) addTurn(box, { project_id, prompt: at % 2 ? 'webhook' : 'kafka' });
  });
  // A long query leaves each word a short list of postings.
  expect((await found(box, { query: `webhook kafka ${words}` }))[0]).toBe(id);
});

test('filters narrow a search and a listing alike', async () => {
  const box = sandbox();
  const now = Date.now();
  const old = addTurn(box, { prompt: 'cache', host: 'claude-code', started_at: now - 30 * DAY });
  const turn = addTurn(box, { prompt: 'cache' });
  const note = addNote(box, { content: 'cache', kind: 'decision', tags: '["Perf","db"]', pinned: 1 });
  const { id: global } = await box.invoke('memory.record', { content: 'cache', scope: 'global', tags: ['perf'] });
  const foreign = addTurn(box, { prompt: 'cache', cwd: box.repository('other') });
  const expectations = [
    [{}, [old, turn, note, global]],
    [{ all: true }, [old, turn, note, global, foreign]],
    [{ project: 'other' }, [global, foreign]],
    [{ scope: 'project' }, [old, turn, note]],
    [{ scope: 'global' }, [global]],
    [{ types: ['turn'] }, [old, turn]],
    [{ kind: 'turn' }, [old, turn]],
    [{ kind: 'Decision' }, [note]],
    [{ tags: ['perf'] }, [note, global]],
    [{ tags: ['perf', 'db'] }, [note]],
    [{ pinned: true }, [note]],
    [{ host: 'claude' }, [old]],
    [{ since: '7d' }, [turn, note, global]],
    [{ until: '7d' }, [old]],
  ];
  for (const [filter, ids] of expectations) {
    for (const query of ['cache', '']) {
      expect((await found(box, { query, ...filter })).sort(), JSON.stringify(filter)).toEqual(ids.sort());
    }
  }
  expect(await box.invoke('memory.facets')).toMatchObject({
    hosts: [
      { name: 'claude-code', count: 1 },
      { name: 'codex', count: 1 },
    ],
  });
});

test('paging gives every record once: newest first, or best first', async () => {
  const box = sandbox();
  const ids = Array.from({ length: 250 }, (_, at) =>
    at % 5
      ? addTurn(box, { prompt: `cache ${'word '.repeat(at % 7)}`, session_id: `s${at % 40}`, started_at: at + 1 })
      : addNote(box, { content: 'cache', created_at: at + 1 }),
  );
  async function everyPage(query) {
    const seen = [];
    for (let offset = 0; offset !== null; ) {
      const page = await box.invoke('memory.search', { query, offset, limit: 40 }, { door: 'window', cwd: null });
      seen.push(...page.results.map(({ id }) => id));
      offset = page.next;
    }
    return seen;
  }
  expect(await everyPage('')).toEqual(ids.toReversed());
  expect((await everyPage('cache')).sort()).toEqual(ids.toSorted());
});

test('a result is a short excerpt around the match, and shows a matching command', async () => {
  const box = sandbox();
  const filler = 'Lorem ipsum dolor sit amet. '.repeat(200);
  addTurn(box, {
    prompt: 'Why so slow?',
    answer: `${filler}The culprit is the N+1 query. ${filler}`,
    steps: [ran('pgbench -c 8')],
  });
  const [{ content }] = await search(box, { query: 'culprit pgbench' });
  expect(content).toMatch(/^Why so slow\?\n→ ….*The culprit is the N\+1 query.*\n· pgbench -c 8$/);
  expect(content.length).toBeLessThan(800);
});

test('a result says which of its files have changed or gone since', async () => {
  const box = sandbox();
  const then = Date.now() - DAY;
  const [same, changed, gone] = ['same.ts', 'changed.ts', 'gone.ts'].map((name) =>
    box.write(join(box.project, name), ''),
  );
  for (const file of [same, changed, gone]) utimesSync(file, then / 1000, then / 1000);
  addTurn(box, { prompt: 'webhook', started_at: then, steps: ['same.ts', 'changed.ts', 'gone.ts'].map(edited) });
  addNote(box, { content: 'The webhook is in changed.ts, on Node.js', created_at: then });
  expect((await search(box, { query: 'webhook' })).map(({ changedFiles }) => changedFiles)).toEqual([
    undefined,
    undefined,
  ]);
  box.write(changed, 'new');
  rmSync(gone);
  const byType = Object.fromEntries(
    (await search(box, { query: 'webhook' })).map((result) => [result.type, result.changedFiles]),
  );
  expect(byType).toEqual({ note: ['changed.ts'], turn: ['changed.ts', 'gone.ts'] });
});

test('namesakes stay apart until they are merged, and the index follows a chain of merges', async () => {
  const box = sandbox();
  const [first, second] = ['a/api', 'b/api'].map(box.repository);
  const { id } = await box.invoke('memory.record', { content: 'webhook secret rotation' }, { cwd: first });
  const turn = addTurn(box, { prompt: 'webhook', cwd: second });
  expect(await found(box, { query: 'webhook' }, { cwd: second })).toEqual([turn]);
  await box.invoke('projects.merge', { from: first, into: second });
  await box.invoke('projects.merge', { from: second, into: box.project });
  for (const cwd of [first, box.project])
    expect((await found(box, { query: 'webhook' }, { cwd })).sort()).toEqual([id, turn]);
  await box.invoke('memory.edit', { ids: [id], content: 'kafka' });
  expect([await found(box, { query: 'webhook' }), await found(box, { query: 'kafka' })]).toEqual([[turn], [id]]);
});

test('unindexing and scrubbing leave no word of a record on the disk', async () => {
  const box = sandbox();
  const { mio } = box;
  const kept = addNote(box, { content: 'kept' });
  const note = addNote(box, { content: 'zanzibar note' });
  const turn = addTurn(box, {
    prompt: 'zanzibar',
    steps: [ran('make', 2, 'Error: zanzibar missing'), edited('zanzibar.c'), ran('make')],
  });
  expect(await found(box, { query: 'zanzibar' })).toHaveLength(3);
  mio.store.write('memory', () => {
    unindexNote(mio, note);
    unindexTurn(mio, turn);
    mio.store.run('DELETE FROM notes WHERE id = ?', note);
    mio.store.run('DELETE FROM turns WHERE id = ?', turn);
  });
  scrubIndex(mio.store);
  mio.store.db.pragma('wal_checkpoint(TRUNCATE)');
  const files = readdirSync(box.mioHome).filter((name) => name.startsWith('mio.db'));
  expect(files.filter((name) => readFileSync(join(box.mioHome, name)).includes('anzibar'))).toEqual([]);
  expect(await found(box, { query: 'zanzibar kept' })).toEqual([kept]);
});

test.each([
  ['production', 'product'],
  ['customers', 'custom'],
  ['authorisation', 'author'],
  ['locales', 'locally'],
  ['accessibility', 'access'],
  ['responsive', 'response'],
  ['container', 'contains'],
])('"%s" does not find "%s"', async (query, other) => {
  const box = sandbox();
  const [wanted] = [query, other].map((content) => addNote(box, { content }));
  expect(await found(box, { query })).toEqual([wanted]);
});

const filler = (count) => Array.from({ length: count }, (_, at) => `filler${at}x`).join(' ');

test.each([
  ['side by side, in another order', `retries webhook ${filler(8)}`, `retries ${filler(8)} webhook`],
  ['in one passage of a long answer', `webhook ${filler(4)} retries ${filler(200)}`, `webhook ${filler(150)} retries`],
])('words that stand %s count for more', async (_, together, apart) => {
  const box = sandbox();
  for (let count = 0; count < 10; count++) addTurn(box, { prompt: 'Raise the quota' });
  const ids = [together, apart].map((answer) => addTurn(box, { answer }));
  expect(await found(box, { query: 'webhook quota retries', limit: 2 })).toEqual(ids);
});

test('the words that only frame a question count for less than its subject', async () => {
  const box = sandbox();
  const ids = ['the webhook', 'remember'].map((prompt) => addTurn(box, { prompt }));
  expect(await found(box, { query: 'do you remember the webhook' })).toEqual(ids);
});
