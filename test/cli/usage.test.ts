import { expect, test } from 'vitest';
import { Terminal } from '../../core/cli/terminal.ts';
import { sandbox } from '../support/sandbox.ts';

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
