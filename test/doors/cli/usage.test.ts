import { expect, test } from 'vitest';
import { Terminal } from '../../../core/doors/cli/terminal.ts';
import { sandbox } from '../../support/sandbox.ts';

test('wrong usage exits 2, with a suggestion, as text or as JSON', async () => {
  const box = sandbox();
  expect(await box.run(['projcts'])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('Did you mean projects?'),
  });
  const { code, stdout } = await box.run(['remember', '--json']);
  expect([code, JSON.parse(stdout)]).toEqual([
    2,
    { error: { code: 'usage', message: "missing required argument 'text'" } },
  ]);
});

test('--json works before and after the command', async () => {
  const box = sandbox();
  expect((await box.run(['--json', 'projects'])).stdout).toBe('{"projects":[]}\n');
  expect((await box.run(['projects', '--json'])).stdout).toBe('{"projects":[]}\n');
});

test('a table is aligned and cut on a terminal, and tab-separated in a pipe', () => {
  const rows = [
    ['商店', '\x1b]0;title\x07a long\nline of text'],
    ['api', null],
  ];
  const table = (out) => new Terminal(out, process.stderr).table(['NAME', 'TEXT'], rows);
  expect(table({ isTTY: false })).toBe('NAME\tTEXT\n商店\ta long line of text\napi\t-');
  const terminal = Object.assign(Object.create(process.stdout), { isTTY: true, columns: 20, getColorDepth: () => 1 });
  expect(table(terminal)).toBe('NAME  TEXT\n商店  a long line o…\napi   -');
});

test.each([
  ['projects lst', 'list'],
  ['runtime sart', 'start'],
  ['settings st theme dark', 'set'],
  ['loop strat --every 5m hello', 'start'],
  ['watch fiel build.log', 'file'],
])('"%s" gets a suggestion, although the group has a default', async (line, meant) => {
  expect(await sandbox().run(line.split(' '))).toMatchObject({ code: 2, stderr: expect.stringContaining(`${meant}?`) });
});

test("a group's default still takes its own words", async () => {
  const box = sandbox();
  expect(await box.json(['watch', '--include-closed'])).toMatchObject({ watches: [] });
  expect(await box.json(['idea', '--limit', '3'])).toMatchObject({ ideas: [] });
  expect((await box.run(['settings', 'theme'])).stdout).toBe('theme  "system"\n');
});

test.each(['echo checkout -b topic', 'echo push --all', 'echo test -- --watch', 'echo --version', 'sh -c true'])(
  '"mio run %s" is refused, as Mio would take a word out of the command',
  async (line) => {
    const box = sandbox();
    const refusal = { code: 2, stdout: '', stderr: expect.stringContaining('"--"') };
    expect(await box.run(['run', ...line.split(' ')])).toMatchObject(refusal);
    expect(await box.json(['ps'])).toEqual({ jobs: [] });
  },
);

test.each(['restore', 'pause', 'settings set theme dark', 'uninstall codex'])(
  '"%s" refuses --project, rather than act on every project',
  async (line) => {
    const { error } = await sandbox().json([...line.split(' '), '--project', '.']);
    expect(error).toEqual({ code: 'usage', message: expect.stringContaining('--project') });
  },
);

test('a value out of range is refused in plain words', async () => {
  const box = sandbox();
  const problem = async (...words) => (await box.json(words)).error.message;
  expect(await problem('turns', '--limit', '0')).toBe('limit: must be at least 1');
  expect(await problem('remember', '--kind', 'x'.repeat(101), 'text')).toBe('kind: must have at most 100 characters');
  expect(await problem('settings', 'set', 'historyDays', '0')).toBe('historyDays: must be more than 0');
  expect(await problem('settings', 'set', 'theme', 'blue')).toBe('theme: must be one of system, light, dark');
});
