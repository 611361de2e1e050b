import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { addTurn, edited, ran } from '../recall/history.ts';

test('one agent records a decision, and another finds and opens it', async () => {
  const box = sandbox();
  const [codex, claude] = await Promise.all([box.mcp({ name: 'codex-mcp-client' }), box.mcp({ name: 'claude-code' })]);
  const { id } = await codex.call('memory_record', { content: 'Prices are stored in cents', kind: 'decision' });
  const { results } = await claude.call('memory_query', { query: 'how do we store a price?' });
  expect(results).toMatchObject([
    { id, type: 'note', content: 'Prices are stored in cents', project: 'shop-api', branch: 'main', host: 'codex' },
  ]);
  expect((await box.json(['search', 'how do we store a price?'])).results).toMatchObject(results);
  expect(await claude.call('memory_get', { id })).toMatchObject({ type: 'note', note: { kind: 'decision' } });
  expect(await claude.call('memory_query', { query: 'kubernetes' })).toEqual({ results: [] });
  expect(box.mio.store.all('SELECT record_id, host, via FROM recalls')).toEqual([
    { record_id: id, host: 'claude-code', via: 'query' },
  ]);
});

test('memory_get opens a turn with its neighbours, and a long session a page at a time', async () => {
  const box = sandbox();
  const ids = Array.from({ length: 35 }, (_, at) => addTurn(box, { session_id: 'long', prompt: `Step ${at}` }));
  const { call } = await box.mcp();
  expect(await call('memory_get', { id: ids[1] })).toMatchObject({
    turn: { prompt: 'Step 1' },
    previous: ids[0],
    next: ids[2],
  });
  const first = await call('memory_get', { id: 'long' });
  const second = await call('memory_get', { id: 'long', offset: first.next });
  expect([...first.turns, ...second.turns].map(({ id }) => id)).toEqual(ids);
  expect(second.next).toBeNull();
  expect((await call('memory_get', { id: 'nothing' })).error.code).toBe('not_found');
});

test("an agent's search answers while another process holds the write lock", async () => {
  const box = sandbox();
  const { id } = await box.invoke('memory.record', { content: 'Prices are stored in cents' });
  const { call } = await box.mcp();
  box.mio.store.db.exec('BEGIN IMMEDIATE');
  expect((await call('memory_query', { query: 'cents' })).results).toMatchObject([{ id }]);
});

test('text that starts with dashes is a note or a query, but a mistyped option is no note', async () => {
  const box = sandbox();
  const { id } = await box.json(['remember', '--force-with-lease needs -Verbose here', '--tag', 'git']);
  for (const words of [['--force-with-lease', '--limit', '1'], ['-Verbose'], ['--', '--tag', 'lease']]) {
    expect((await box.json(['search', ...words])).results).toMatchObject([{ id, tags: ['git'] }]);
  }
  expect((await box.json(['remember', 'Use tabs', '--globl'])).error).toMatchObject({ code: 'usage' });
});

test('the command line shows and changes records, and prints no control sequence of theirs', async () => {
  const box = sandbox();
  const { id } = await box.json(['remember', '-'], {
    input: 'Keep \x1b]0;title\x07the \x1b[31mredis\x1b[0m cache\nwarm',
  });
  const turn = addTurn(box, {
    prompt: 'Fix redis',
    steps: [ran('npm test', 1, 'Error: redis refused'), edited('a.ts'), ran('npm test')],
  });
  await box.run(['note', 'edit', id, '--kind', 'decision', '--path', 'src/**']);
  expect((await box.run(['note', 'pin', id])).stdout).toBe('Pinned 1 note.\n');
  const { stdout } = await box.run(['search', 'redis']);
  expect(stdout).toMatch(new RegExp(`${id}  decision · shop-api · main · .* pinned\n  Keep the redis cache\n  warm`));
  expect(stdout).toContain('passed after: edited a.ts');
  expect((await box.run(['show', id])).stdout).toMatch(/Paths +src\/\*\*/);
  expect((await box.run(['show', turn])).stdout).toContain(
    '$ npm test  (exit 1)\n    Error: redis refused\nedited a.ts',
  );
  expect(await box.run(['note', 'archive', 'mem_0'])).toMatchObject({
    code: 1,
    stderr: 'mio: There is no note mem_0.\n',
  });
});
