import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { sessionStartContext } from '../../../core/memory/recall/opening.ts';
import { commandContext, fileContext, promptContext } from '../../../core/memory/recall/unasked.ts';
import { parseNoteFile } from '../../../core/memory/repository-notes/format.ts';
import { sandbox } from '../../support/sandbox.ts';

const QUEUE = 'Invoice jobs wait in RabbitMQ, on the exchange billing_retry.';
const MOVED = 'Invoice jobs wait in RabbitMQ, on the exchange billing_later.';
const USER = { terminal: true };
let sessions = 0;

const put = (box, name, text, root = box.project) => box.write(join(root, '.mio/notes', name), text);
const search = async (box, cwd = box.project) =>
  (await box.invoke('memory.search', { query: 'RabbitMQ' }, { cwd })).results;
const found = async (box, cwd) => (await search(box, cwd)).map(({ content }) => content);
const status = async (box) => (await box.invoke('share.status')).repositories[0];
const audience = (cwd) => ({ host: 'claude-code', sessionId: `s${sessions++}`, cwd });
const prompted = (box, cwd = box.project) =>
  promptContext(box.mio, audience(cwd), 'why do invoice jobs get stuck on the RabbitMQ exchange?');

function commit(box, root = box.project) {
  box.git(root, 'add', '-A');
  box.git(root, 'commit', '-m', 'Notes');
}

test('a shared note is a plain file without its sources, and is not doubled for the one who shared it', async () => {
  const box = sandbox();
  const fields = { kind: 'decision', tags: ['queue'], paths: ['**/*.ts'], pinned: true };
  const { id } = await box.invoke(
    'memory.record',
    { content: QUEUE, ...fields },
    { host: 'codex', sessionId: 'session-1' },
  );
  const { files } = await box.json(['share', id]);
  expect(basename(files[0].path)).toMatch(/^invoice-jobs-wait-in-rabbitmq-on-\w{6}\.md$/);
  expect(readFileSync(files[0].path, 'utf8')).toBe(
    `---\nkind: decision\ntags:\n  - queue\npaths:\n  - "**/*.ts"\n---\n\n${QUEUE}\n`,
  );
  expect(box.git(box.project, 'status', '--porcelain', '-uall').trim().split('\n')).toHaveLength(1);
  expect((await search(box)).map((result) => [result.id, result.repository])).toEqual([[id, undefined]]);

  await box.invoke('memory.edit', { ids: [id], content: MOVED });
  expect(await found(box)).toEqual([MOVED]);
  expect((await box.invoke('share.write', { ids: [id] })).files).toMatchObject([
    { path: files[0].path, written: true },
  ]);
  rmSync(files[0].path);
  expect(await found(box)).toEqual([MOVED]);
});

test("a teammate's edit takes the place of the sharer's note, but reaches agents only with trust", async () => {
  const box = sandbox();
  const { id } = await box.invoke('memory.record', { content: QUEUE, pinned: true });
  const [{ path }] = (await box.invoke('share.write', { ids: [id] })).files;
  writeFileSync(path, MOVED);
  expect(await found(box)).toEqual([MOVED]);
  expect(sessionStartContext(box.mio, audience(box.project))).toContain('billing_retry');
  await box.invoke('share.trust', {}, USER);
  const opening = sessionStartContext(box.mio, audience(box.project));
  expect([opening.includes('billing_retry'), opening.includes('billing_later')]).toEqual([false, true]);
  await expect(box.invoke('share.write', { ids: [id] })).rejects.toThrow('was changed since');
  await box.invoke('share.write', { ids: [id], overwrite: true });
  expect(await search(box)).toMatchObject([{ id }]);
});

test('a secret that an older Mio stored, and the home folder, stay out of the file', async () => {
  const box = sandbox();
  const { id } = await box.invoke('memory.record', { content: QUEUE });
  const secret = `ghp_${'a1B2c3'.repeat(6)}`;
  const content = `Push with ${secret} from ${join(box.home, 'bin')}`;
  box.mio.store.write([], () => box.mio.store.run('UPDATE notes SET content = ?', content));
  const [{ path, redacted }] = (await box.invoke('share.write', { ids: [id] })).files;
  expect(redacted).toBe(true);
  expect(path + readFileSync(path, 'utf8').toLowerCase()).not.toContain('a1b2c3');
  expect(readFileSync(path, 'utf8')).not.toContain(box.home);
});

test('edits, conflicts, deletions and branches are followed, and each worktree sees its own', async () => {
  const box = sandbox();
  const path = put(box, 'queue.md', QUEUE);
  const [{ id, repository }] = await search(box);
  expect(repository).toBe(true);
  commit(box);
  const tree = join(box.home, 'tree');
  box.git(box.project, 'worktree', 'add', '-b', 'later', tree);
  expect(await search(box, tree)).toMatchObject([{ id }]);
  put(box, 'queue.md', MOVED, tree);
  await box.invoke('share.trust', {}, USER);
  expect([await found(box), await found(box, tree)]).toEqual([[QUEUE], [MOVED]]);
  expect(prompted(box)).not.toContain('billing_later');
  expect(prompted(box, tree)).toContain('billing_later');

  writeFileSync(path, `<<<<<<< HEAD\n${QUEUE}\n=======\n${MOVED}\n>>>>>>> later\n`);
  expect(await found(box)).toEqual([QUEUE]);
  expect((await status(box)).problems).toEqual([`${path} has the markers of a merge conflict.`]);
  writeFileSync(path, MOVED);
  expect(await search(box)).toMatchObject([{ id, content: MOVED }]);
  await expect(box.invoke('memory.edit', { ids: [id], content: 'x' })).rejects.toThrow(path);
  for (const move of ['memory.move', 'legacy.migrate'])
    await expect(box.invoke(move, { ids: [id], scope: 'global' })).rejects.toThrow(path);

  box.git(box.project, 'checkout', '-f', '--detach', 'HEAD~');
  expect([prompted(box), await found(box), await found(box, tree)]).toEqual([null, [], [MOVED]]);
  box.git(box.project, 'worktree', 'remove', '--force', tree);
  expect((await box.invoke('memory.search', { all: true })).results).toEqual([]);
});

test('no route gives an agent the notes of a repository until the user trusts it', async () => {
  const box = sandbox();
  put(box, 'queue.md', `---\nkind: decision\npaths: src/**\npinned: true\n---\n${QUEUE}`);
  put(box, 'rule.md', '---\nkind: rule\n---\nNever run `npm publish` by hand.');
  const told = async () => [
    sessionStartContext(box.mio, audience(box.project)),
    prompted(box),
    fileContext(box.mio, audience(box.project), ['src/jobs.ts']),
    commandContext(box.mio, audience(box.project), 'npm publish'),
    (await box.invoke('policy.check', { action: 'purge the RabbitMQ exchange billing_retry' })).notes[0]?.id ?? null,
  ];
  const [{ id, pinned }] = await search(box);
  expect(pinned).toBeUndefined();
  await box.invoke('memory.pin', { ids: [id] });
  for (const caller of [{}, { door: 'mcp' }, { door: 'dashboard' }, { ...USER, host: 'codex' }])
    await expect(box.invoke('share.trust', {}, caller)).rejects.toMatchObject({ code: 'denied' });
  expect(await told()).toEqual([null, null, null, null, null]);

  await box.invoke('share.trust', {}, USER);
  expect(await told()).toEqual([...Array(4).fill(expect.stringContaining("the repository's")), id]);
  await box.invoke('share.trust', { trusted: false });
  expect(await told()).toEqual([null, null, null, null, null]);
});

test('trust holds for clones, and comes with no merge of projects and no import', async () => {
  const box = sandbox();
  put(box, 'queue.md', QUEUE);
  commit(box);
  const [first, second] = ['first', 'second'].map((name) => join(box.home, name));
  for (const clone of [first, second]) box.git(box.home, 'clone', box.project, clone);
  await box.invoke('share.trust', { project: first }, USER);
  expect(prompted(box, second)).toContain(QUEUE);
  await box.invoke('projects.merge', { from: box.project, into: first });
  expect([prompted(box), await found(box)]).toEqual([null, [QUEUE]]);

  const { path } = await box.invoke('data.export', { path: join(box.home, 'all.jsonl') });
  expect(readFileSync(path, 'utf8')).not.toContain('RabbitMQ');
  const other = sandbox();
  await other.invoke('data.import', { path });
  expect([prompted(other, first), await found(other, first)]).toEqual([null, [QUEUE]]);
});

test('a hook reads what has just arrived', async () => {
  const box = sandbox();
  await box.invoke('share.trust', {}, USER);
  put(box, 'queue.md', `---\nkind: rule\n---\n${QUEUE}`);
  const input = JSON.stringify({
    hook_event_name: 'SessionStart',
    session_id: 'new',
    cwd: box.project,
    source: 'startup',
  });
  const { stdout } = await box.run(['hook', 'claude-code'], { input, env: { MIO_HOOK_TIMEOUT_MS: '60000' } });
  expect(stdout).toContain(QUEUE);
});

test('a forgotten note stays away, and an excluded project is not read', async () => {
  const box = sandbox();
  put(box, 'queue.md', QUEUE);
  const [{ id, projectId }] = await search(box);
  await box.invoke('data.forget', { ids: [id] });
  put(box, 'queue.md', MOVED);
  expect(await found(box)).toEqual([]);
  await box.invoke('settings.update', { excludedProjects: [projectId] });
  put(box, 'other.md', QUEUE);
  expect(await found(box)).toEqual([]);
});

test.skipIf(process.platform === 'win32')('links are neither read nor written through', async () => {
  const box = sandbox();
  const outside = box.write('private/notes/queue.md', QUEUE);
  mkdirSync(join(box.project, '.mio/notes'), { recursive: true });
  symlinkSync(outside, join(box.project, '.mio/notes/queue.md'));
  expect(await status(box)).toMatchObject({ notes: [], problems: [expect.stringContaining('is a link')] });
  rmSync(join(box.project, '.mio'), { recursive: true });
  symlinkSync(join(box.home, 'private'), join(box.project, '.mio'));
  expect(await found(box)).toEqual([]);
  const { id } = await box.invoke('memory.record', { content: 'Seeds are slow.' });
  await expect(box.invoke('share.write', { ids: [id] })).rejects.toThrow('is a link');
  expect(readdirSync(join(box.home, 'private/notes'))).toEqual(['queue.md']);
});

test('nothing is written unless every note can be shared', async () => {
  const box = sandbox();
  const ids = [];
  for (const content of [QUEUE, 'word '.repeat(5000)]) ids.push((await box.invoke('memory.record', { content })).id);
  await expect(box.invoke('share.write', { ids })).rejects.toThrow('over 20000 characters');
  expect(existsSync(join(box.project, '.mio'))).toBe(false);
});

test.each([
  '---\nkind: rule\ntags: [a, 2]\n---\nText\n',
  '\n---  \nKind: Rule\n# why\ntags: a, 2\nauthor: x\n---\n\n\nText  \n\n',
  '---\r\nkind: rule\r\ntags:\r\n- a\r\n- 2\r\npaths:\r\n---\r\nText',
])('a file as it was typed: %j', (text) => {
  expect(parseNoteFile(text, 'f')).toEqual({ content: 'Text', kind: 'rule', tags: ['a', '2'], paths: [], cues: [] });
});

test.each([
  ['---\npaths: *.ts\n---\nText', 'needs quotes'],
  ['---\nkind: rule\nText', 'must begin and end'],
  ['---\ncues:\n  - error: timeout\n---\nText', 'other than text under "cues"'],
  ['---\nkind: rule\n---\n', 'has no text'],
])('a file that is no note: %j', (text, cause) => {
  expect(() => parseNoteFile(text, 'f')).toThrow(cause);
});
