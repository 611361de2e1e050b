import { mkdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ensureProject } from '../../../core/base/projects/identity.ts';
import { promptContext } from '../../../core/memory/recall/unasked.ts';
import { sandbox } from '../../support/sandbox.ts';
import { observeOnce } from './samples.ts';

function write(box, name, text, time = new Date(Date.now() - 60_000)) {
  const path = join(box.home, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  utimesSync(path, time, time);
  return path;
}

function claudeFile(box, name, text, time) {
  write(box, '.claude/projects/shop/first.jsonl', `${JSON.stringify({ type: 'system', cwd: box.project })}\n`);
  return write(box, `.claude/projects/shop/memory/${name}`, text, time);
}

const topic = (body) =>
  `---\r\nname: Queue\r\ndescription: Where jobs wait\r\nmetadata:\r\n  originSessionId: s1\r\n---\r\n\r\n${body}\r\n`;
const QUEUE = 'Invoice jobs wait in RabbitMQ, on the exchange billing_retry.';

async function read(box) {
  await observeOnce(box);
  return box.mio.store.all('SELECT id, host, content, project_id IS NULL AS global FROM notes ORDER BY host, content');
}
const contents = async (box) => (await read(box)).map(({ content }) => content);

test("each host's files give one note a fact, in the project that they are about", async () => {
  const box = sandbox();
  claudeFile(box, 'queue.md', topic(QUEUE));
  claudeFile(
    box,
    'MEMORY.md',
    '# Memory\n- [Queue](queue.md) — where jobs wait\n\n## Staging\n- It sleeps at night.\n',
  );
  write(
    box,
    '.codex/memories/MEMORY.md',
    `# Task Group: shop\nscope: all\napplies_to: cwd=${box.project}; reuse_rule=safe\n\n## Task 1: x\n### keywords\n- tax\n\n## Reusable knowledge\n- Rates are cached. [Task 1]\n`,
  );
  write(box, '.codex/memories/memory_summary.md', "v1\n## General Tips\n- Use jq.\n## What's in Memory\n- shop\n");
  write(
    box,
    '.gemini/GEMINI.md',
    'Be brief.\n## Gemini Added Memories\n- I use fish.\n<!-- MIO_RULES_BEGIN -->\nAsk Mio.\n<!-- MIO_RULES_END -->\n',
  );
  write(box, '.gemini/tmp/shop/.project_root', box.project);
  write(box, '.gemini/tmp/shop/memory/MEMORY.md', '- Seeds are slow.\n');
  write(box, '.hermes/memories/USER.md', 'Works late,\nfrom Lisbon.\n§\nDislikes tabs.\n');
  expect((await read(box)).map(({ host, content, global }) => [host, content, global])).toEqual([
    ['claude-code', QUEUE, 0],
    ['claude-code', 'Staging: It sleeps at night.', 0],
    ['codex', 'Rates are cached.', 0],
    ['codex', 'Use jq.', 1],
    ['gemini', 'I use fish.', 1],
    ['gemini', 'Seeds are slow.', 0],
    ['hermes', 'Dislikes tabs.', 1],
    ['hermes', 'Works late,\nfrom Lisbon.', 1],
  ]);
});

test('a fact reaches other hosts only, and changes and goes with its file', async () => {
  const box = sandbox();
  const path = claudeFile(box, 'queue.md', topic(QUEUE));
  const [{ id }] = await read(box);
  const told = (host) =>
    promptContext(
      box.mio,
      { host, sessionId: host, cwd: box.project },
      'Which RabbitMQ exchange do invoice jobs wait on?',
    );
  expect(told('codex')).toContain('billing_retry');
  expect(told('claude-code')).toBeNull();
  expect((await box.invoke('memory.get', { id })).note).toMatchObject({ file: path, sessionId: 's1' });
  claudeFile(box, 'queue.md', topic('Jobs wait in SQS.'));
  expect(await read(box)).toMatchObject([{ id, content: 'Jobs wait in SQS.' }]);
  claudeFile(box, 'queue.md', Buffer.from([0xff, 0, 0xc3]));
  expect((await observeOnce(box)).warnings).toMatchObject([{ path }]);
  expect(await contents(box)).toEqual(['Jobs wait in SQS.']);
  rmSync(path);
  expect(await read(box)).toEqual([]);
});

test.each(['the note', 'its session'])('after %s is forgotten, a rewritten fact stays away', async (what) => {
  const box = sandbox();
  claudeFile(box, 'queue.md', topic(QUEUE));
  const [{ id }] = await read(box);
  await box.invoke('data.forget', { ids: [what === 'the note' ? id : 's1'] });
  claudeFile(box, 'queue.md', topic('Jobs wait in SQS.'), new Date());
  expect(await read(box)).toEqual([]);
});

test('words that the user changed are neither overwritten nor taken away', async () => {
  const box = sandbox();
  const path = claudeFile(box, 'queue.md', topic(QUEUE));
  const [{ id }] = await read(box);
  await box.invoke('memory.edit', { ids: [id], content: 'Mine.' });
  claudeFile(box, 'queue.md', topic('Jobs wait in SQS.'));
  expect(await contents(box)).toEqual(['Mine.']);
  rmSync(path);
  expect(await contents(box)).toEqual(['Mine.']);
});

test('secrets, excluded hosts and excluded projects stay out', async () => {
  const box = sandbox();
  await box.invoke('settings.update', { excludedHosts: ['gemini'], excludedProjects: [box.project] });
  claudeFile(box, 'queue.md', topic(QUEUE));
  write(box, '.gemini/GEMINI.md', '- I use fish.\n');
  write(box, '.hermes/memories/MEMORY.md', 'The database is postgres://app:hunter2secret@db/shop');
  expect(await contents(box)).toEqual([expect.stringMatching(/^The database is (?!.*hunter2)/)]);
});

test("Codex's lessons for folders that cannot be told reach no project", async () => {
  const box = sandbox();
  const group = (place, lesson) => `# Task Group: x\napplies_to: cwd=${place}\n## Reusable knowledge\n- ${lesson}\n`;
  ensureProject(box.mio, box.project);
  const theirs = ['/clients/a and /clients/b', `mostly ${box.project}-admin`].map((place) => group(place, 'Theirs.'));
  write(box, '.codex/memories/MEMORY.md', theirs.join('') + group('any', 'Use jq.'));
  expect(await contents(box)).toEqual(['Use jq.']);
});

test('excluding a host that has no turns offers to delete its facts, but not those that the user changed', async () => {
  const box = sandbox();
  write(box, '.hermes/memories/MEMORY.md', 'First.\n§\nSecond.');
  const [{ id }] = await read(box);
  await box.invoke('memory.edit', { ids: [id], content: 'Mine.' });
  await box.invoke('settings.update', { excludedHosts: ['hermes'] });
  expect(await box.invoke('settings.outside')).toMatchObject({ turns: 0, notes: 1, parts: [{ notes: 1 }] });
  await box.invoke('settings.prune');
  expect(await contents(box)).toEqual(['Mine.']);
});

test('in another home, facts are kept out, deleted and forgotten as they are here', async () => {
  const [box, other] = [sandbox(), sandbox()];
  claudeFile(box, 'queue.md', topic(QUEUE));
  write(box, '.gemini/GEMINI.md', '- I use fish.\n');
  write(box, '.hermes/memories/MEMORY.md', 'Works late.');
  await read(box);
  const path = join(box.home, 'all.jsonl');
  await box.invoke('data.export', { path });
  await other.invoke('settings.update', { excludedHosts: ['gemini'] });
  expect(await other.invoke('data.import', { path })).toMatchObject({ imported: 2, keptOut: 1 });
  await other.invoke('settings.update', { excludedHosts: ['gemini', 'hermes'] });
  await other.invoke('settings.prune');
  expect(await contents(other)).toEqual([QUEUE]);
  await other.invoke('data.forget', { ids: ['s1'] });
  expect(await contents(other)).toEqual([]);
});

test('a restore does not keep a fact that its file no longer says', async () => {
  const box = sandbox();
  const file = write(box, '.hermes/memories/MEMORY.md', 'Outdated.');
  await read(box);
  const { path } = await box.invoke('data.backup');
  rmSync(file);
  await read(box);
  await box.invoke('data.restore', { path });
  expect(await contents(box)).toEqual([]);
});

test('what was written during a pause stays out when its file is written again', async () => {
  const box = sandbox();
  box.mio.store.db.prepare('INSERT INTO pauses VALUES (?, ?)').run(Date.now() - 120_000, Date.now() - 30_000);
  write(box, '.hermes/memories/MEMORY.md', 'Private.');
  expect(await contents(box)).toEqual([]);
  write(box, '.hermes/memories/MEMORY.md', 'Private.\n§\nPublic.', new Date());
  expect(await contents(box)).toEqual(['Public.']);
});

test('front matter that is no YAML, or a paragraph of stars, does not hold an import up', async () => {
  const box = sandbox();
  // Pairing these stars would take minutes.
  const path = write(box, 'rule.md', `---\nglobs: *.ts\n---\nUse the ledger.\n\n<!-- -->\n${'a*'.repeat(49_000)}\n`);
  expect(await box.invoke('data.import', { path })).toMatchObject({ imported: 2 });
});

test.each(['  - x\n- y\n', '> ', 'x\n'])('a Markdown file with too many of %j is refused unparsed', async (unit) => {
  const box = sandbox();
  const path = write(box, 'NOTES.md', unit.repeat(100_000));
  await expect(box.invoke('data.import', { path })).rejects.toThrow('over 20,000 lines, or 5,000 list items');
});

test('a Markdown file is imported as notes once, and an empty one is refused', async () => {
  const box = sandbox();
  const text =
    '\ufeff# Notes\r\n\r\n- One\r\n  - inner\r\n- Two\r\n\r\n## Release\r\nRun:\r\n```sh\r\n# not a heading\r\n```\r\n<!-- no -->\r\n';
  const path = write(box, 'NOTES.md', text);
  expect(await box.invoke('data.import', { path })).toMatchObject({ imported: 3, skipped: 0 });
  expect(await contents(box)).toEqual(['One\n- inner', 'Release: Run:\n```sh\n# not a heading\n```', 'Two']);
  expect(await box.invoke('data.import', { path })).toMatchObject({ imported: 0, skipped: 3 });
  await expect(box.invoke('data.import', { path: write(box, 'empty.md', '# Notes\n') })).rejects.toThrow(
    /no paragraph/,
  );
});
