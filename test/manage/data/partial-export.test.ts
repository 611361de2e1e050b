import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';

const FIELDS = 'id, content, kind, tags, paths, cues, host, branch, pinned, superseded_by, archived_at > 0 AS archived';
const notesOf = (box) =>
  box.mio.store.all(
    `SELECT ${FIELDS}, (SELECT name FROM projects WHERE id = project_id) AS project FROM notes ORDER BY id`,
  );

async function filledHome() {
  const box = sandbox();
  const record = (input, caller) => box.invoke('memory.record', input, caller);
  const lists = { tags: ['a, b', 'c'], paths: ['src/*.{ts,tsx}'], cues: ['slow; stuck', 'a · `b`'] };
  const old = await record({ content: 'Jobs wait in Redis.' });
  const content = '## Queue\n\n```sh\n> rabbitmqctl list\n```\n### 2020-01-01 rule';
  await record(
    { content, kind: 'rule', ...lists, pinned: true, supersedes: old.id },
    { host: 'codex', sessionId: 'session-1' },
  );
  const global = await record({ content: 'I use fish.', scope: 'global', pinned: true });
  await box.invoke('memory.archive', { ids: [global.id] });
  const other = await record({ content: 'The client pays late.' }, { cwd: box.repository('client-work') });
  await box.invoke('settings.update', { excludedProjects: [other.projectId], theme: 'dark' });
  return box;
}

test.each(['jsonl', 'md'])("one project's notes as %s hold nothing else, and import", async (ending) => {
  const box = await filledHome();
  const before = notesOf(box);
  const { path } = await box.json(['export', join(box.home, `shop.${ending}`), '--project', '.', '--notes-only']);
  expect(readFileSync(path, 'utf8')).not.toMatch(/client|fish|pinned|dark|session-1/);
  const teammate = sandbox();
  expect(await teammate.invoke('data.import', { path })).toEqual({ imported: 2, skipped: 0, problems: [] });
  const own = before.filter(({ project }) => project === 'shop-api');
  expect(notesOf(teammate)).toEqual(own.map((note) => ({ ...note, pinned: 0 })));
  await box.invoke('data.import', { path });
  expect(notesOf(box)).toEqual(before);
});

test('an export of a project keeps its sources, and one of notes keeps every project', async () => {
  const box = await filledHome();
  const written = async (input) => {
    const { path } = await box.invoke('data.export', { path: join(box.home, 'part.jsonl'), overwrite: true, ...input });
    return ['session-1', 'client', 'fish', 'pinned', 'dark'].filter((word) =>
      readFileSync(path, 'utf8').includes(word),
    );
  };
  expect(await written({ project: 'shop-api' })).toEqual(['session-1']);
  expect(await written({ notesOnly: true })).toEqual(['client', 'fish']);
});

test('the Markdown export comes back whole, once, and without what was forgotten', async () => {
  const box = await filledHome();
  const { path } = await box.invoke('data.export', { path: join(box.home, 'notes.md') });
  writeFileSync(
    path,
    `\ufeff${readFileSync(path, 'utf8')}\n### 2026-01-01 note\n\nNot quoted.\n`.replaceAll('\n', '\r\n'),
  );
  const other = sandbox();
  const problems = [{ message: expect.stringContaining('outside its quotation') }];
  expect(await other.invoke('data.import', { path })).toMatchObject({ imported: 4, problems });
  expect(notesOf(other)).toEqual(notesOf(box));
  await other.invoke('data.forget', { ids: [notesOf(other)[0].id] });
  expect(await other.invoke('data.import', { path })).toMatchObject({ imported: 0 });
});
