import { globSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { addTurn } from '../../memory/recall/history.ts';
import { filesIn, gitAt, joining, linked, machine, syncAll, tamper } from './machines.ts';

const header = { mio: 'sync', format: 1, machine: 'other', at: 0 };
const fileOf = (...lines) => gzipSync(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));

test('an unreachable remote shows in the status, and the changes wait', async () => {
  const { remote, machines } = await linked('laptop');
  const [laptop] = machines;
  await laptop.record('Written on the train');
  renameSync(remote, `${remote}.away`);
  await expect(laptop.sync()).rejects.toThrow('cannot be reached');
  const { link } = await laptop.invoke('sync.status');
  expect(link).toMatchObject({ pending: 1, problem: expect.stringContaining('cannot be reached') });
  renameSync(`${remote}.away`, remote);
  expect(await laptop.sync()).toMatchObject({ sent: 1, link: { pending: 0, problem: null } });
});

test('machines that push at the same moment lose nothing', async () => {
  const { machines } = await linked('a', 'b', 'c');
  for (const [index, box] of machines.entries()) await box.record(`From machine ${index}`);
  await Promise.all(machines.map((box) => box.sync()));
  for (const box of machines) {
    await box.sync();
    expect(box.texts()).toHaveLength(3);
  }
});

test.each([
  ['a newer format', '{"mio":"sync","format":2}', 'A newer Mio'],
  ['a damaged manifest', '{"mio"', 'is damaged'],
  ['another key', '{"mio":"sync","format":1,"key":"other"}', 'encryption'],
])('a remote with %s is left as it is', async (_, manifest, message) => {
  const { remote, machines } = await linked('laptop');
  tamper(remote, { 'mio-sync.json': manifest });
  await machines[0].record('Waits');
  await expect(machines[0].sync()).rejects.toThrow(message);
  expect(filesIn(remote)).toEqual(['mio-sync.json']);
});

test('what a damaged file, a deleted branch or a damaged copy held is sent or fetched again', async () => {
  const { remote, machines } = await linked('laptop', 'server');
  const [laptop, server] = machines;
  addTurn(laptop, { prompt: 'Kept' });
  await laptop.sync();
  tamper(remote, { [filesIn(remote)[0]]: 'garbage' });
  expect((await server.sync()).link.damaged).toEqual([expect.stringContaining('cannot be opened')]);
  await syncAll(machines);
  expect(server.prompts()).toEqual(['Kept']);

  gitAt(remote, ['update-ref', '-d', 'refs/heads/mio-sync']);
  expect(await server.sync()).toMatchObject({ sent: 1, link: { damaged: [] } });
  await laptop.sync();
  const objects = join(laptop.mioHome, 'sync/copy.git/objects');
  for (const file of globSync('*/*', { cwd: objects })) rmSync(join(objects, file));
  writeFileSync(join(objects, '../shallow.lock'), '');
  await laptop.sync().catch(() => {});
  expect(await laptop.sync()).toMatchObject({ sent: 0, link: { problem: null } });
});

test('a bad line costs only itself, and nothing but records comes in', async () => {
  const { remote, machines } = await linked('laptop');
  const [laptop] = machines;
  const note = { kind: 'note', created_at: 1, updated_at: 1, versions: '{"fields":{},"past":[],"lists":{}}' };
  tamper(remote, {
    '00000001.m_1.aa.notes.jsonl.gz': fileOf(
      header,
      { table: 'settings', row: { name: 'commands', value: '"off"' } },
      { table: 'notes', row: { ...note, id: 'mem_1', content: 'Bad tags', tags: '7' } },
      { table: 'notes', row: { ...note, id: 'mem_2', content: 'Bad versions', versions: '{"fields":1}' } },
      { table: 'turns', row: { id: 'turn_1' } },
      { table: 'notes', row: { ...note, id: 'mem_3', content: 'Good' } },
    ),
    '00000002.m_1.bb.turns.jsonl.gz': gzipSync(Buffer.alloc(65 * 2 ** 20)),
  });
  expect((await laptop.sync()).link.damaged).toEqual([
    expect.stringContaining('Line 2'),
    expect.stringContaining('cannot be opened'),
  ]);
  expect(laptop.texts()).toEqual(['Good']);
  expect(await laptop.invoke('settings.get')).toMatchObject({ commands: 'host' });
});

test('many small files are gathered into few', async () => {
  const { remote, machines } = await linked('laptop');
  const [laptop] = machines;
  addTurn(laptop, { prompt: 'Kept' });
  await laptop.record('Kept too');
  await laptop.invoke('data.forget', { ids: [await laptop.record('Forgotten')] });
  await laptop.sync();
  const oid = `${gitAt(remote, ['hash-object', '-w', '--stdin'], fileOf(header))}`.trim();
  const names = Array.from({ length: 300 }, (_, n) => `00000002.m_1.${n}.first.jsonl.gz`);
  tamper(remote, Object.fromEntries(names.map((name) => [name, { oid }])));
  await laptop.sync();
  expect(filesIn(remote)).toHaveLength(4);
  const late = await joining(remote, 'late');
  await late.sync();
  expect([late.texts(), late.prompts()]).toEqual([['Kept too'], ['Kept']]);
});

test('init refuses a folder that is in use, and what git would take for an option', async () => {
  const box = machine();
  await expect(box.invoke('sync.init', { remote: box.project })).rejects.toThrow('holds other things');
  await expect(box.invoke('sync.init', { remote: '--all' })).rejects.toThrow('neither a git address');
  expect((await box.invoke('sync.status')).link).toBeNull();
});
