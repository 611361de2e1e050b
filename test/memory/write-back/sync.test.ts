import {
  appendFileSync,
  chmodSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withBlock, withoutBlock } from '../../../core/base/config-files/block.ts';
import { localDay } from '../../../core/base/system/time.ts';
import { BLOCK_NAME, blockBody } from '../../../core/memory/write-back/block.ts';
import { syncWriteBack } from '../../../core/memory/write-back/sync.ts';
import { writeSession } from '../../manage/data/history.ts';
import { sandbox } from '../../support/sandbox.ts';

const start = Date.now() - 60_000;
const read = (box, name) => readFileSync(join(box.project, name), 'utf8');

/** Observes turns, and books them to `host`: write-back reads only the store. */
async function work(box, turns, host = 'claude-code', options = {}) {
  writeSession(box, 'one', turns, options);
  await box.invoke('observer.once');
  box.mio.store.write('turns', () => box.mio.store.run('UPDATE turns SET host = ?', host));
}

const set = (box, changes) => box.invoke('settings.update', changes);

test('while it is off, a hundred turns leave the repository untouched', async () => {
  const box = sandbox();
  await work(
    box,
    Array.from({ length: 100 }, (_, n) => [`Task ${n}`, 'Done.']),
  );
  await syncWriteBack(box.mio);
  expect(readdirSync(box.project)).toEqual(['.git']);
});

test('the block is bounded, follows new turns, and goes without a trace', async () => {
  const box = sandbox();
  const own = '\ufeff# 规则\r\nUse tabs.';
  box.write('shop-api/CLAUDE.md', own);
  await box.invoke('settings.update', { writeBackHosts: ['claude'] });
  box.chooseToRead();
  await box.json(['runtime', 'start']);
  writeSession(
    box,
    'one',
    Array.from({ length: 9 }, (_, n) => [`Task ${n}`, `完成 ${n}`]),
  );
  await expect.poll(() => read(box, 'CLAUDE.md')).toContain('Claude Code (success): `Task 8` → `完成 8`\r\n');
  expect(read(box, 'CLAUDE.md').match(/^- /gm)).toHaveLength(6);
  await box.invoke('settings.update', { writeBackProjects: { 'shop-api': false } });
  await expect.poll(() => read(box, 'CLAUDE.md')).toBe(own);
});

test.each([
  ['is empty', ''],
  ['speaks of the markers', 'Leave `<!-- MIO_CONTEXT_BEGIN -->` up to `<!-- MIO_CONTEXT_END -->` alone.\n'],
  ['is not UTF-8', 'R\xe8gles\n'],
])('a rules file that %s gets the block, and its own bytes back', async (_, text) => {
  const box = sandbox();
  const own = Buffer.from(text, 'latin1');
  const file = box.write('shop-api/CLAUDE.md', own);
  await work(box, [['任务', 'Done.']]);
  await set(box, { writeBackHosts: ['claude'] });
  expect(read(box, 'CLAUDE.md')).toContain('`任务` → `Done.`');
  await set(box, { writeBackHosts: [] });
  expect(readFileSync(file)).toEqual(own);
});

test('a line appended after the block stays, also in a file that had no last line break', async () => {
  const box = sandbox();
  const file = box.write('shop-api/CLAUDE.md', 'Use tabs.');
  await work(box, [['Task', 'Done.']]);
  await set(box, { writeBackHosts: ['claude'] });
  appendFileSync(file, 'Run the tests.\n');
  await set(box, { writeBackHosts: [] });
  expect(read(box, 'CLAUDE.md')).toBe('Use tabs.\nRun the tests.\n');
});

test('rules files that are hard links of each other stay one file', async () => {
  const box = sandbox();
  linkSync(box.write('shop-api/CLAUDE.md', 'own\n'), join(box.project, 'AGENTS.md'));
  await work(box, [['Task', 'Done.']]);
  await set(box, { writeBackHosts: ['claude'] });
  expect(read(box, 'AGENTS.md')).toContain('`Task`');
});

test('a forgotten turn leaves the file, and a file of Mio alone is removed', async () => {
  const box = sandbox();
  await work(box, [['Private matter', 'Done.']]);
  await set(box, { writeBackHosts: ['claude'] });
  expect(read(box, 'CLAUDE.md')).toContain('Private matter');
  await box.invoke('data.forget', { ids: ['one'] });
  expect(readdirSync(box.project)).toEqual(['.git']);
});

test.each([
  ['pi', 'CLAUDE.md', 'Task'],
  ['codex', 'AGENTS.md', 'rules are in CLAUDE.md'],
  ['workbuddy', `.workbuddy/memory/${localDay(start)}.md`, '## Mio 自动摘要'],
])("%s is written to without hiding the user's CLAUDE.md", async (host, file, expected) => {
  const box = sandbox();
  box.write('shop-api/CLAUDE.md', 'Use tabs.\n');
  await work(box, [['Task', 'Done.']], host, { start });
  await set(box, { writeBackHosts: [host] });
  expect(read(box, file)).toContain(expected);
  expect(existsSync(join(box.project, 'AGENTS.md'))).toBe(host === 'codex');
});

test('Hermes is written to only inside a repository', async () => {
  const box = sandbox();
  const cwd = join(box.home, 'plain');
  mkdirSync(cwd);
  await work(box, [['Task', 'Done.']], 'hermes', { cwd });
  await set(box, { writeBackHosts: ['hermes'] });
  expect(readdirSync(cwd)).toEqual([]);
});

test.skipIf(process.platform === 'win32')('a rules file that links out of the project is left alone', async () => {
  const box = sandbox();
  symlinkSync(box.write('.profile', 'own\n'), join(box.project, 'CLAUDE.md'));
  await work(box, [['Task', 'Done.']]);
  await set(box, { writeBackHosts: ['claude'] });
  expect(read(box, 'CLAUDE.md')).toBe('own\n');
});

test('no text of a turn can end the block, and taking it out gives back any file', () => {
  const textOf = (...pieces) => fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(''));
  const pieces = ['a', '\n', '\r\n', '`', '$&', '<!-', '\u2028', '\0'];
  const end = '<!-- MIO_CONTEXT_END -->';
  const block = { file: 'CLAUDE.md', name: BLOCK_NAME };
  fc.assert(
    fc.property(textOf(...pieces, `a${end}`), textOf(...pieces, end), (own, answer) => {
      const body = blockBody(
        [{ host: 'pi', title: answer, answer, outcome: 'failure', verification: 'failed', started_at: 0 }],
        [],
      );
      const written = withBlock(own, block, body);
      expect(withBlock(written, block, body)).toBe(written);
      expect(withoutBlock(written, block)).toBe(own);
    }),
  );
});

test('a rules file with a marker that has lost its partner is left alone, and the log says where', async () => {
  const box = sandbox();
  const own = 'own\n<!-- MIO_CONTEXT_BEGIN -->\nalso own\n';
  box.write('shop-api/CLAUDE.md', own);
  await work(box, [['Task', 'Done.']]);
  await set(box, { writeBackHosts: ['claude'] });
  expect(read(box, 'CLAUDE.md')).toBe(own);
  expect(readFileSync(join(box.mioHome, 'logs/test.log'), 'utf8')).toContain('without its partner at line 2');
});

test.skipIf(process.platform === 'win32')(
  'hosts whose files are linked share a block while either wants it',
  async () => {
    const box = sandbox();
    symlinkSync(box.write('shop-api/CLAUDE.md', 'own\n'), join(box.project, 'AGENTS.md'));
    await work(
      box,
      [
        ['One', 'Done.'],
        ['Two', 'Done.'],
      ],
      'claude-code',
      { start },
    );
    box.mio.store.write('turns', () => box.mio.store.run("UPDATE turns SET host = 'codex' WHERE title = 'Two'"));
    await set(box, { writeBackHosts: ['claude', 'codex'] });
    await set(box, { writeBackHosts: ['claude'] });
    expect(read(box, 'AGENTS.md')).toContain('`One`');
    await set(box, { writeBackHosts: [] });
    expect(read(box, 'AGENTS.md')).toBe('own\n');
  },
);

test.skipIf(process.getuid?.() === 0)('a read-only rules file is left alone', async () => {
  const box = sandbox();
  chmodSync(box.write('shop-api/CLAUDE.md', 'own\n'), 0o444);
  await work(box, [['Task', 'Done.']]);
  await set(box, { writeBackHosts: ['claude'] });
  expect(read(box, 'CLAUDE.md')).toBe('own\n');
});

async function writtenBack(turns = [['Task', 'Done.']]) {
  const box = sandbox();
  box.write('shop-api/CLAUDE.md', 'own\n');
  await work(box, turns);
  await set(box, { writeBackHosts: ['claude'] });
  expect(read(box, 'CLAUDE.md')).toContain('MIO_CONTEXT_BEGIN');
  return box;
}

test.each([
  ['for its host', { silentHosts: ['claude'] }],
  ['for its project', { silentProjects: ['shop-api'] }],
  ['by a pause', { paused: true }],
])('switching context off %s takes the block out', async (_, changes) => {
  const box = await writtenBack();
  await set(box, changes);
  expect(read(box, 'CLAUDE.md')).toBe('own\n');
  await set(box, { silentHosts: [], silentProjects: [], paused: false });
  expect(read(box, 'CLAUDE.md')).toContain('`Task`');
});

test.each([
  ['a\0b \x1b]0;title\x07\x1b[31mred\x7f\x85\rend', '`a b red end`'],
  ['see `x` @secrets.txt ``y``', '``` see `x` @secrets.txt ``y`` ```'],
  ['a <!-- b --> c', '`a <! -- b --> c`'],
  ['می\u200cخواهم \u202eevil', '`می\u200cخواهم evil`'],
  ['\0', '`  `'],
])('%j stays text', (answer, shown) => {
  const turn = { host: 'bot\n@a.md', title: 'T', answer, outcome: 'success', verification: 'unchecked', started_at: 0 };
  expect(blockBody([turn], []).split('\n').at(-1)).toBe(`- ${localDay(0)} \`bot @a.md\` (success): \`T\` → ${shown}`);
});

test('what Hermes refuses a file over is left out: words always, joiners where Hermes is', async () => {
  const box = await writtenBack([['می\u200cخواهم', 'Read .env first']]);
  expect(read(box, 'CLAUDE.md')).toContain('`می\u200cخواهم` → (left out)');
  box.write('.hermes/config.yaml', '');
  await syncWriteBack(box.mio);
  expect(read(box, 'CLAUDE.md')).toContain(': (left out) → (left out)');
});

test.each([
  ['holds a zero byte', (text) => Buffer.from(text.replace('Task', 'a\0b'))],
  ['was saved as UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['was saved as big-endian UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ['was saved in a code page', (text) => Buffer.from(text.replace('own', 'Règles'), 'latin1')],
])('a block goes from a file that %s', async (_, saved) => {
  const box = await writtenBack();
  const file = box.write('shop-api/CLAUDE.md', saved(read(box, 'CLAUDE.md')));
  await set(box, { writeBackHosts: [] });
  expect(readFileSync(file)).toEqual(saved('own\n'));
});

test('a block goes from a folder that was renamed, or was away meanwhile', async () => {
  const box = await writtenBack();
  mkdirSync(join(box.home, 'drive'));
  renameSync(box.project, join(box.home, 'drive/unseen'));
  await set(box, { writeBackHosts: [] });
  renameSync(join(box.home, 'drive/unseen'), join(box.home, 'renamed'));
  await syncWriteBack(box.mio);
  expect(readFileSync(join(box.home, 'renamed/CLAUDE.md'), 'utf8')).toBe('own\n');
});

test('a block that cannot be taken out is reported by an uninstall', async () => {
  const box = await writtenBack();
  box.write('shop-api/CLAUDE.md', read(box, 'CLAUDE.md').replace('<!-- MIO_CONTEXT_END -->', ''));
  expect((await box.invoke('hosts.uninstallAll')).message).toMatch(
    /still there\. .*CLAUDE\.md has a MIO_CONTEXT marker/,
  );
});

test("a digest's folders go with it", async () => {
  const box = sandbox();
  await work(box, [['Task', 'Done.']], 'workbuddy', { start });
  await set(box, { writeBackHosts: ['workbuddy'] });
  expect(readdirSync(box.project)).toContain('.workbuddy');
  await set(box, { writeBackHosts: [] });
  expect(readdirSync(box.project)).toEqual(['.git']);
});
