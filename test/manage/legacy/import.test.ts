import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ensureProject } from '../../../core/base/projects/identity.ts';
import { worded } from '../../../core/contract/message.ts';
import { importLegacyHome } from '../../../core/manage/legacy/import.ts';
import { matchOldProjects } from '../../../core/manage/legacy/project-names.ts';
import { sandbox } from '../../support/sandbox.ts';
import { addTurn } from '../insights/turns.ts';
import { copyOldHome, jsonLines, PRICES, RECORDS } from './old-home.ts';

const notes = (box) => box.mio.store.all('SELECT * FROM notes ORDER BY id');
const snapshot = (folder) =>
  readdirSync(folder).map((name) => [
    name,
    readFileSync(join(folder, name), 'hex'),
    statSync(join(folder, name)).mtimeMs,
  ]);

function importMemories(box, content) {
  box.write('old/memory.jsonl', content);
  return worded(importLegacyHome(box.mio, join(box.home, 'old')));
}

test('an import keeps ids, times, flags and unknown fields, changes no file, and adds only what is new', async () => {
  const box = sandbox();
  const old = copyOldHome(join(box.home, 'old'));
  const before = snapshot(old);
  expect(await box.json(['import', old])).toMatchObject({ imported: RECORDS, skipped: 0, problems: [] });
  expect(await box.json(['import', old])).toMatchObject({ imported: 0, skipped: RECORDS });
  expect(snapshot(old)).toEqual(before);

  const { call } = await box.mcp({ name: 'codex' });
  const [original] = readFileSync(join(old, 'memory.jsonl'), 'utf8').split('\n');
  expect((await call('mio.memory.query', { query: 'prices' })).results).toMatchObject([
    { ...JSON.parse(original), evidence: { reuseCount: 1 } },
  ]);
  expect((await call('mio.memory.query', { query: '幂等' })).results).toMatchObject([{ source: 'workbuddy-observer' }]);
  expect((await call('mio.memory.query', { query: 'RabbitMQ' })).count).toBe(0);
  expect(notes(box)[3]).toMatchObject({
    archived_at: Date.parse('2026-09-10T08:30:00Z'),
    extra: expect.stringContaining('SQS'),
  });
  expect((await call('mio.experience.list')).records).toMatchObject([{ behaviorChanged: true }, { traceId: 't-9' }]);
  expect((await call('mio.agent.report', { agentId: 'ci' })).reports).toMatchObject([
    { sessionCount: 3, failureCount: 1 },
  ]);
  expect((await call('mio.idea.list')).ideas).toMatchObject([
    { title: 'Skip the cart', novelty: 0.7, provenance: { memories: 2 } },
  ]);
  expect((await call('mio.evolution.suggest')).imported).toMatchObject([{ nextAction: 'Prefer codex' }]);
  // The old cursor had passed the first trace.
  expect((await call('mio.observer.digest')).events).toMatchObject([{ trace_id: 'deploy-7', region: 'eu' }]);

  appendFileSync(join(old, 'memory.jsonl'), jsonLines({ id: 'mem_late', content: 'Written since' }));
  expect(await box.json(['import', old])).toMatchObject({ imported: 1, skipped: RECORDS });
});

test('the first run imports by itself, whether it is the CLI or an agent', async () => {
  const [first, second, third] = [sandbox(), sandbox(), sandbox()];
  for (const box of [first, second, third]) copyOldHome(box.mioHome);
  expect((await first.json(['search', 'prices'])).results).toMatchObject([{ id: PRICES }]);
  const { call } = await second.mcp({ env: { MIO_HOME: '', MIO_DATA_DIR: second.mioHome } });
  expect((await call('memory_query', { query: 'prices' })).results).toMatchObject([{ id: PRICES }]);
  expect((await third.json(['import'])).imported).toBe(RECORDS);
});

test('each bad line is reported with its file and number, and the rest goes in', () => {
  const box = sandbox();
  const lines = [
    '{"id":"a","content":"First"}',
    '{"id":"b","content":"Cut sho',
    '',
    '["a list"]',
    '{"id":"c"}',
    '{"id":"d","content":"Ambiguous date","timestamp":"01/02/2026"}',
    '{"id":"e","content":"No such day","timestamp":"2026-02-30T00:00:00Z"}',
    '{"id":"f","content":"Unclear flag","archived":"perhaps"}',
    '{"id":"a","content":"Another first"}',
    '{"id":"g","content":"caf\xe9"}',
    `{"id":"h","content":"Deep","x":${'['.repeat(50_000)}${']'.repeat(50_000)}}`,
    '{"id":"z","content":"Last, with no line end"}',
  ];
  const { imported, problems } = importMemories(box, Buffer.from(lines.join('\n'), 'latin1'));
  expect([imported, notes(box).map(({ id }) => id)]).toEqual([2, ['a', 'z']]);
  const causes = {
    2: 'JSON',
    4: 'object',
    5: 'content',
    6: '01/02/2026',
    7: 'timestamp',
    8: 'archived',
    9: 'memory.jsonl:1',
    10: 'UTF-8',
    11: 'nested',
  };
  const file = join(box.home, 'old', 'memory.jsonl');
  expect(problems).toEqual(
    Object.entries(causes).map(([line, cause]) => ({
      file,
      line: Number(line),
      message: expect.stringContaining(cause),
    })),
  );
});

test('a file that cannot be read costs only itself', () => {
  const box = sandbox();
  mkdirSync(join(box.home, 'old', 'traces.jsonl'), { recursive: true });
  expect(importMemories(box, jsonLines({ content: 'Kept' }))).toMatchObject({ imported: 1, problems: [{ line: 0 }] });
});

test.each([
  ['a BOM and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['CR alone', (text) => text.replaceAll('\n', '\r')],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['big-endian UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
])('a file with %s reads the same', (_, save) => {
  const box = sandbox();
  const contents = ['支付回调 café', 'two\nlines\u2028here'];
  const text = jsonLines(...contents.map((content, at) => ({ id: `m${at}`, content })));
  expect(importMemories(box, save(text)).problems).toEqual([]);
  expect(notes(box).map(({ content }) => content)).toEqual(contents);
});

test('times are read from any unambiguous form, else from the id', () => {
  const box = sandbox();
  const time = Date.parse('2026-09-01T00:00:00Z');
  const forms = ['2026-09-01T08:00:00+08:00', '2026-09-01 00:00:00Z', '2026-09-01', time, time / 1000, `${time}`];
  const records = forms.map((timestamp) => ({ content: 'Dated', timestamp }));
  importMemories(box, jsonLines(...records, { id: `mem_${time}_0a1b2c3d4e5f`, content: 'Undated' }));
  expect(notes(box).map(({ created_at }) => created_at)).toEqual(Array(7).fill(time));
});

test('keywords are read in any letter case, and an unknown scope is refused', () => {
  const box = sandbox();
  const note = {
    content: 'Everywhere',
    kind: 'Decision ',
    scope: ' Global',
    project: 'api',
    source: 'Claude-Observer',
  };
  const { problems } = importMemories(box, jsonLines(note, { ...note, scope: 'globl' }));
  expect(notes(box)).toMatchObject([{ kind: 'decision', project_id: null, host: 'claude-code' }]);
  expect(problems).toMatchObject([{ line: 2, message: expect.stringContaining('globl') }]);
});

test('with nothing to import, the command says so and succeeds', async () => {
  const box = sandbox();
  expect(await box.json(['import'])).toEqual({ imported: 0, skipped: 0, problems: [] });
  expect((await box.invoke('data.import', { path: '.' })).problems).toMatchObject([{ file: box.project }]);
});

test('programs that start together import each record once', async () => {
  const box = sandbox();
  const many = Array.from({ length: 1200 }, (_, at) => ({ id: `m${at}`, content: `Note ${at}`, project: 'shop-api' }));
  box.write(join(box.mioHome, 'memory.jsonl'), jsonLines(...many));
  const reports = await Promise.all([1, 2, 3].map(() => box.json(['memory', 'analyze'])));
  expect(reports.map(({ total }) => total)).toEqual([1200, 1200, 1200]);
});

test('the runtime matches a name when it comes upon the project', async () => {
  const box = sandbox();
  importMemories(box, jsonLines({ content: 'Invoices have no gaps', project: 'ledger' }));
  await box.json(['runtime', 'start']);
  const { id } = ensureProject(box.mio, box.repository('ledger'));
  await expect.poll(() => notes(box)[0].project_id, { timeout: 20_000 }).toBe(id);
});

test('secrets are redacted on the way in', () => {
  const box = sandbox();
  importMemories(
    box,
    jsonLines({ content: 'Use postgres://app:s3cretPass99@db/shop', apiKey: 'k3y-0123456789abcdef' }),
  );
  expect(JSON.stringify(notes(box))).not.toMatch(/s3cretPass99|k3y-0123/);
});

test('what was forgotten stays forgotten, even when the database is lost', async () => {
  const box = sandbox();
  const old = copyOldHome(join(box.home, 'old'));
  importLegacyHome(box.mio, old);
  await box.invoke('data.forget', { ids: [PRICES] });
  expect(importLegacyHome(box.mio, old).imported).toBe(0);
  box.mio.close();
  rmSync(join(box.mioHome, 'mio.db'));
  importLegacyHome(box.mio, old);
  expect(notes(box).map(({ id }) => id)).not.toContain(PRICES);
  expect(notes(box)).toHaveLength(4);
});

test("forgetting a note of the old observer also takes its trace, which repeats the note's text", async () => {
  const box = sandbox();
  const old = copyOldHome(join(box.home, 'old'));
  const twin = { id: 'mem_twin', timestamp: '2026-09-02T00:00:00.004Z', project: 'shop-api', source: 'codex-observer' };
  appendFileSync(join(old, 'memory.jsonl'), jsonLines({ ...twin, content: 'Added the refund endpoint' }));
  importLegacyHome(box.mio, old);
  await box.invoke('data.forget', { ids: [twin.id] });
  expect(box.mio.store.all('SELECT trace_id FROM traces')).toEqual([{ trace_id: 'deploy-7' }]);
});

test('an old name is matched when its project is seen later, and its notes are found there', async () => {
  const box = sandbox();
  importLegacyHome(box.mio, copyOldHome(join(box.home, 'old')));
  const ledger = box.repository('work/ledger');
  expect((await box.json(['search', 'invoices'], { cwd: ledger })).results).toHaveLength(1);
  const { projects } = await box.invoke('projects.list');
  expect(projects.filter(({ name }) => name === 'ledger')).toMatchObject([{ roots: [ledger] }]);
});

test.each([
  ['two folders have the name', ['one/api', 'two/api'], 'codex', false],
  ['WorkBuddy may have shortened another name to it', ['api', 'billing-api'], 'workbuddy-observer', false],
  ['a lookalike exists, but WorkBuddy wrote nothing', ['api', 'billing-api'], 'codex', true],
])('matching an old name when %s', (_, folders, source, isMatched) => {
  const box = sandbox();
  const [first] = folders.map((folder) => ensureProject(box.mio, box.repository(folder)));
  importMemories(box, jsonLines({ content: 'Which project?', project: 'api', source }));
  expect(notes(box)[0].project_id === first.id).toBe(isMatched);
});

test('a name is not matched when one of its sessions was seen in another project', () => {
  const box = sandbox();
  addTurn(box, { session_id: 'old-session', cwd: box.repository('elsewhere') });
  importLegacyHome(box.mio, copyOldHome(join(box.home, 'old')));
  matchOldProjects(box.mio, box.project);
  expect(notes(box)[0].project_id).not.toBe(ensureProject(box.mio, box.project).id);
});

test('a session that both observers read counts once', async () => {
  const box = sandbox();
  addTurn(box, { session_id: 'old-session' });
  importLegacyHome(box.mio, copyOldHome(join(box.home, 'old')));
  expect((await box.invoke('agent.report', { agentId: 'codex' })).reports[0].taskOutcomes.total).toBe(1);
});
