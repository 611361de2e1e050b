import { appendFileSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { cachedDataVersionTag } from 'node:v8';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { portableRows } from '../../../core/manage/data/portable.ts';
import { createSandbox, ROOT, sandbox } from '../../support/sandbox.ts';
import { exportOf as exported, notes as storedNotes, writeSession } from './history.ts';

const rowsOf = (box) => [...portableRows(box.mio.store)];

test('export then import loses nothing, and importing again doubles nothing', async () => {
  const text = fc
    .oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('a\u2028b', 'one\r\ntwo', '"\\', '幂等'))
    .map((words) => `x${words}`);
  const note = fc.record({
    content: text,
    tags: fc.array(text, { maxLength: 3 }),
    scope: fc.constantFrom('project', 'global'),
  });
  const history = fc.array(fc.tuple(text, text), { maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(fc.array(note, { maxLength: 6 }), history, async (notes, turns) => {
      const [from, to] = [createSandbox(), createSandbox()];
      try {
        writeSession(from, 'one', turns);
        await from.invoke('observer.once');
        await from.invoke('settings.update', { theme: 'dark' });
        for (const input of notes) await from.invoke('memory.record', input);
        const path = await exported(from);
        const first = await to.invoke('data.import', { path });
        expect(first).toMatchObject({ skipped: 0, problems: [] });
        expect(await to.invoke('data.import', { path })).toEqual({
          imported: 0,
          skipped: first.imported,
          problems: [],
        });
        expect(rowsOf(to)).toEqual(rowsOf(from));
      } finally {
        await Promise.all([from.dispose(), to.dispose()]);
      }
    }),
    { numRuns: 15 },
  );
});

test.each(['before', 'after'])('a repository cloned %s the import is matched by its origin', async (when) => {
  const [from, to] = [sandbox(), sandbox()];
  for (const box of [from, to]) box.git(box.project, 'remote', 'add', 'origin', 'git@example.com:shop/api.git');
  await from.json(['remember', 'Queue: uses Redis']);
  await from.json(['export', '../all.jsonl']);
  renameSync(from.project, `${from.project}-on-another-machine`);
  if (when === 'before') await to.json(['remember', 'Queue: drained nightly']);
  expect(await to.json(['import', join(from.home, 'all.jsonl')])).toMatchObject({ imported: 1, skipped: 0 });
  if (when === 'after') await to.json(['remember', 'Queue: drained nightly']);
  expect((await to.json(['search', 'queue'])).results).toHaveLength(2);
  expect((await to.json(['projects'])).projects).toHaveLength(1);
});

test('a bad line is reported with its number, and the rest of a file saved on Windows goes in', async () => {
  const [from, to] = [sandbox(), sandbox()];
  for (const content of ['支付回调需要幂等处理', 'Queue: uses Redis'])
    await from.invoke('memory.record', { content, scope: 'global' });
  const path = await exported(from);
  const [header, first, second] = readFileSync(path, 'utf8').split('\n');
  const turn = JSON.stringify({ table: 'turns', row: { id: 'turn_1', prompt: 'Hi', answer: '', passages: 7 } });
  const lines = [header, first, '{"table":', '', second.replace('"tags":"[]"', '"tags":"7"'), turn, second];
  writeFileSync(path, `\ufeff${lines.join('\r\n')}`, 'utf16le');
  const { imported, problems } = await to.json(['import', path]);
  expect([imported, problems.map(({ line }) => line)]).toEqual([2, [3, 5, 6]]);
  expect((await to.json(['search', '幂等'])).results).toHaveLength(1);
});

test('an import does not bring back what was forgotten, and refuses a foreign file', async () => {
  const box = sandbox();
  const { id } = await box.invoke('memory.record', { content: 'A private remark' });
  const path = await exported(box);
  await box.invoke('data.forget', { ids: [id] });
  expect(await box.json(['import', path])).toMatchObject({ imported: 0, skipped: 1 });
  expect((await box.json(['import', box.write('a.csv', 'a,b\n')])).error.message).toContain('is not an export');
  expect((await box.json(['export', path])).error.code).toBe('conflict');
});

test('notes are exported as Markdown, by project', async () => {
  const box = sandbox();
  await box.invoke('memory.record', { content: '# Not a heading\n```', kind: 'decision', tags: ['queue'] });
  expect(await box.json(['export', 'notes.md'])).toMatchObject({ exported: 1 });
  expect(readFileSync(join(box.project, 'notes.md'), 'utf8')).toMatch(
    /## shop-api\n\n### [\d-]+ decision\n\n> ````\n> # Not a heading\n> ```\n> ````\n\nmem_.*tags: queue\n$/,
  );
});

test('a line that is not UTF-8, not JSON or too long costs only itself, and is never quoted', async () => {
  const [from, to] = [sandbox(), sandbox()];
  for (const content of ['幂等'.repeat(50_000), '回调'.repeat(50_000)])
    await from.invoke('memory.record', { content, scope: 'global' });
  const path = await exported(from);
  const [header, ...notes] = readFileSync(path, 'utf8').split('\n');
  const bad = ['{"content":"caf\xe9"}', 'hunter2', `"${'x'.repeat(33 * 2 ** 20)}"`];
  writeFileSync(path, `${[header, ...bad].join('\n')}\n`, 'latin1');
  appendFileSync(path, notes.join('\n'));
  const { imported, problems } = await to.invoke('data.import', { path });
  expect([imported, ...problems.map(({ line, message }) => `${line}: ${message}`)]).toEqual([
    2,
    expect.stringMatching(/^2: .*not UTF-8/),
    '3: The line is not valid JSON. Each line must hold one whole record.',
    '4: The line is longer than 32 MB.',
  ]);
  expect(rowsOf(to)).toEqual(rowsOf(from));
});

test('a path that cannot take a file is refused by its name', async () => {
  const box = sandbox();
  const problem = async (...words) => (await box.json(words)).error.message;
  for (const command of ['export', 'backup']) {
    expect(await problem(command, 'nowhere/mio')).toBe(`There is no folder ${join(box.project, 'nowhere')}.`);
    expect(await problem(command, '.')).toBe(`${box.project} is a folder. Name a file.`);
  }
  expect(await problem('restore', 'none.db')).toBe(`There is no file ${join(box.project, 'none.db')}.`);
});

test("users' text stays text in the Markdown export", async () => {
  const box = sandbox();
  const content = 'progress\r\r## Heading\u2028<img src=x>\n````\n    indented \x1b[2J';
  await box.invoke('memory.record', { content, tags: ['<b>', 'snake_case'], cues: ['![x](y)'], paths: ['src/**'] });
  await box.invoke('memory.record', { content: 'Plain words, with a_name.' });
  await box.invoke('projects.rename', { project: 'shop-api', name: '<h1>`shop' });
  const { path } = await box.invoke('data.export', { path: '~/notes.txt', format: 'markdown' });
  expect(path).toBe(join(box.home, 'notes.txt'));
  const text = readFileSync(path, 'utf8');
  expect(text).toContain('\n## `` <h1>`shop ``\n');
  expect(text).toContain(
    '\n> `````\n> progress\n>\n> ## Heading\n> <img src=x>\n> ````\n>     indented ␛[2J\n> `````\n',
  );
  expect(text).toContain('tags: `<b>`, snake_case · paths: `src/**` · cues: `![x](y)`\n');
  expect(text).toContain('\n\n> Plain words, with a_name.\n\n');
});

test('"-" is standard output or input, and never a file', async () => {
  const [from, to, restored] = [sandbox(), sandbox(), sandbox()];
  await from.invoke('memory.record', { content: 'Queue: uses Redis' });
  const { stdout } = await from.run(['export', '-']);
  expect(stdout).toBe(readFileSync(await exported(from), 'utf8'));
  expect(await to.json(['import', '-'], { input: stdout })).toEqual({ imported: 1, skipped: 0, problems: [] });
  expect((await from.run(['export', '-', '--format', 'markdown'])).stdout).toMatch(/^# Notes.*> Queue: uses Redis/s);
  const input = await buffer(from.start(['backup', '-']).stdout);
  expect(await restored.json(['restore', '-'], { input })).toMatchObject({ restored: 'Standard input' });
  expect(storedNotes(restored)).toEqual(['Queue: uses Redis']);
  await expect(from.invoke('data.export', { path: '-' }, { door: 'window' })).rejects.toThrow('Name a file');
  expect([readdirSync(from.project), readdirSync(join(to.mioHome, 'backups'))]).toEqual([['.git'], []]);
});

test.each([1, 2])('an export of release %i goes in whole, in any order of keys', async (release) => {
  const lines = readFileSync(join(ROOT, `test/fixtures/exports/release-${release}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map(JSON.parse);
  const reversed = (line) => JSON.stringify(Object.fromEntries(Object.entries(line).reverse()));
  const box = sandbox();
  const report = await box.invoke('data.import', { path: box.write('old.jsonl', lines.map(reversed).join('\n')) });
  expect(report).toMatchObject({ imported: 5, skipped: 0, problems: [] });
  const again = readFileSync(await exported(box), 'utf8')
    .trim()
    .split('\n')
    .map(JSON.parse);
  for (const { table, row } of lines.slice(1))
    expect(again).toContainEqual({ table, row: expect.objectContaining(row) });
  expect((await box.invoke('memory.search', { query: 'roundTotal', all: true })).results).not.toEqual([]);
});

test('another repository that had the same path on another machine is another project', async () => {
  const box = sandbox();
  box.git(box.project, 'remote', 'add', 'origin', 'git@example.com:shop/api.git');
  const { id } = await box.invoke('memory.record', { content: 'Queue: uses Redis' });
  const theirs = readFileSync(await exported(box), 'utf8').replaceAll('shop/api', 'bank/api');
  const path = box.write('theirs.jsonl', theirs.replaceAll(id, 'mem_theirs'));
  for (const imported of [1, 0])
    expect(await box.invoke('data.import', { path })).toMatchObject({ imported, problems: [] });
  expect((await box.invoke('projects.list')).projects).toHaveLength(2);
  expect((await box.invoke('memory.search', { query: 'queue' })).results).toMatchObject([{ id }]);
});

test('a file that is large enough for a second thread goes in, and is refused, as a small one is', async () => {
  const [from, to] = [sandbox(), sandbox()];
  writeSession(from, 'one', [['Where is the walrus?', 'In the harbour.']]);
  await from.invoke('observer.once');
  const [header, ...rows] = readFileSync(await exported(from), 'utf8').split('\n');
  const flags = cachedDataVersionTag();
  const padding = Array(20).fill(' '.repeat(250_000));
  const path = join(to.home, 'large.jsonl');
  const leaky = rows.map((row) => row.replace('In the harbour.', 'DB_PASSWORD=hunter2hunter2'));
  writeFileSync(path, [header, '{"table":"turns","row":{"id":[]}}', ...padding, ...leaky].join('\n'));
  expect(await to.invoke('data.import', { path })).toMatchObject({
    imported: 1,
    problems: [{ line: 2, message: expect.stringContaining('row.id') }],
  });
  const { results } = await to.invoke('memory.search', { query: 'walrus', all: true });
  expect(results).toHaveLength(1);
  expect(to.mio.store.all('SELECT answer FROM turns')).toEqual([{ answer: 'DB_PASSWORD=[redacted]' }]);
  writeFileSync(path, ['{"mio":"export","format":99}', ...padding].join('\n'));
  await expect(to.invoke('data.import', { path })).rejects.toMatchObject({ code: 'store_newer' });
  // Or V8 would refuse the code that this process caches for the next.
  expect(cachedDataVersionTag()).toBe(flags);
});
