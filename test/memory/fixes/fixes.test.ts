import { expect, test } from 'vitest';
import { errorSignatures } from '../../../core/agents/turns/error-signature.ts';
import { ensureProject } from '../../../core/base/projects/identity.ts';
import { worded } from '../../../core/contract/message.ts';
import { findFix } from '../../../core/memory/fixes/fixes.ts';
import { digestTurn, unindexTurn } from '../../../core/memory/observer/turn-indexing.ts';
import { sandbox } from '../../support/sandbox.ts';
import { claudeSession, observeOnce } from '../observer/samples.ts';
import { addTurn, edited, ran } from '../recall/history.ts';

const signatures = (output) => errorSignatures(output).map(({ signature }) => signature);
const fixFor = (box, output) => worded(findFix(box.mio, output, ensureProject(box.mio, box.project).id));
const NO_PG = "Error: Cannot find module 'pg'";

test.each([
  [
    'Error: listen EADDRINUSE: address already in use :::3000',
    '\x1b[31mError: listen EADDRINUSE: address already in use :::8080\x1b[0m\r\n',
  ],
  ["src/a.ts(3,7): error TS2304: Cannot find name 'db'.", "lib/b/c.ts(91,12): error TS2304: Cannot find name 'db'."],
  [
    "ENOENT: no such file or directory, open '/home/a/x.json'",
    "ENOENT: no such file or directory, open 'C:\\Users\\b\\x.json'",
  ],
  ['bash: line 1: pnpm: command not found', '/bin/bash: pnpm: command not found'],
  ['zsh: command not found: pnpm', 'bash: pnpm: command not found'],
  ['sh: 1: vite: not found', 'bash: vite: command not found'],
  ...['I get ', '[api] ', 'api-1  | ', '#12 3.41 ', 'E   '].map((prefix) => [NO_PG, prefix + NO_PG]),
  ['2026-05-01T10:00:00.123Z ERROR pool exhausted', '[2026-06-11 21:10:03] ERROR pool exhausted'],
  ['/usr/bin/python3: No module named pytest', '/opt/venv/bin/python3: No module named pytest'],
  ['go: go.mod requires go >= 1.22', 'go: go.mod requires go >= 1.23'],
  ['fatal: bad object 3f2a9c1d07be', 'fatal: bad object 99aa01bc'],
  ['Traceback (most recent call last):\n  File "a.py", line 1\nKeyError: \'sku\'', "KeyError: 'sku'"],
])('%j recurs as %j', (first, again) => {
  expect(signatures(first)).toHaveLength(1);
  expect(signatures(again)).toEqual(signatures(first));
});

test.each([
  [NO_PG, "Error: Cannot find module 'zod'"],
  ["Error: Cannot find module './db.js'", "Error: Cannot find module './cart.js'"],
  ['cat: tests/run.js: No such file or directory', 'cat: docs/api.md: No such file or directory'],
  ['bash: ./deploy.sh: Permission denied', 'bash: /etc/hosts: Permission denied'],
  ['Error: connect ECONNREFUSED 127.0.0.1:5432', 'Error: connect ECONNREFUSED 127.0.0.1:6379'],
  ['Error: Request failed with status code 401', 'Error: Request failed with status code 500'],
  ['error TS2304: bad name', 'error TS2305: bad name'],
  ['bash: pnpm: command not found', 'bash: yarn: command not found'],
])('%j is not %j', (first, other) => {
  expect(signatures(other)).not.toEqual(signatures(first));
});

test.each([
  'Exit code 1',
  'npm error code 1\nnpm error command failed',
  'Tests  1 failed | 12 passed (13)',
  'make: *** [Makefile:12: all] Error 2',
  'AssertionError: expected 1 to be 2',
  'error: could not compile `shop` (bin "shop") due to 1 previous error',
  'FAIL src/cart.test.ts',
  'FAILED (failures=1)',
  'ELIFECYCLE  Test failed. See above for more details.',
  'error Command failed with exit code 1.',
])('%j says too little to have a signature', (output) => {
  expect(signatures(output)).toEqual([]);
});

test('a fix is what was done between the last failure and the pass, without the looking around', () => {
  const box = sandbox();
  const steps = [
    ran('npm test', 1, NO_PG),
    edited('wrong-guess.ts'),
    ran('npm test', 1, NO_PG),
    ran('cat package.json'),
    ran('npm instal pg', 1, 'Unknown command'),
    ran('npm install pg'),
    edited('src/db.ts'),
    ran('cd /tmp/shop && npm test 2>&1'),
  ];
  const id = addTurn(box, { steps });
  box.mio.store.write('turns', () => digestTurn(box.mio, id));
  expect(box.mio.store.all('SELECT id FROM fixes')).toHaveLength(1);
  expect(fixFor(box, `> start\n${NO_PG}\n    at load (x.js:1:2)`)).toMatchObject({
    summary: 'edited src/db.ts; ran `npm install pg`',
    turnId: id,
    host: 'codex',
  });
  expect(fixFor(box, "Error: Cannot find module 'zod'")).toBeUndefined();
  expect(findFix(box.mio, NO_PG, ensureProject(box.mio, box.repository('other')).id)).toBeUndefined();
});

test.each([
  ['a flaky pass', [ran('npm test', 1, NO_PG), ran('npm test')]],
  ['another command passing', [ran('npm test', 1, NO_PG), edited('a.ts'), ran('npm run lint')]],
  ['an unknown exit', [ran('npm test', 1, NO_PG), edited('a.ts'), ran('npm test', null)]],
  ['a pipe that hides the exit code', [ran('npm test', 1, NO_PG), edited('a.ts'), ran('npm test | tail -5')]],
])('%s teaches no fix', (_, steps) => {
  const box = sandbox();
  addTurn(box, { steps });
  expect(fixFor(box, NO_PG)).toBeUndefined();
});

test('a fix can span two turns, and goes with either', () => {
  const box = sandbox();
  const failed = addTurn(box, { session_id: 's', steps: [ran('npm test', 1, NO_PG)] });
  addTurn(box, { session_id: 's', steps: [ran('npm install pg'), ran('npm test')] });
  expect(fixFor(box, NO_PG).summary).toBe('ran `npm install pg`');
  box.mio.store.write('turns', () => unindexTurn(box.mio, failed));
  expect(fixFor(box, NO_PG)).toBeUndefined();
});

test("a tool's closing remark alone does not match another error's fix", () => {
  const box = sandbox();
  const closing = 'ERROR: gateway startup failed';
  addTurn(box, { steps: [ran('./start', 1, `${NO_PG}\n${closing}`), ran('npm install pg'), ran('./start')] });
  expect(fixFor(box, `TypeError: port is undefined\n${closing}`)).toBeUndefined();
  expect(fixFor(box, NO_PG)).toBeDefined();
});

test('a fix observed in a transcript reaches another host through its hook, in that project only', async () => {
  const box = sandbox();
  const session = claudeSession(box, { time: Date.now() - 60_000 });
  const missing = (name) => `ls: cannot access '${name}': No such file or directory\n`;
  session.write(
    session.prompt('Check the build script'),
    session.tool('Bash', { command: 'ls build.sh' }, `Exit code 2\n${missing('build.sh')}`),
    session.tool('Bash', { command: 'git submodule update' }),
    session.tool('Bash', { command: 'ls build.sh' }),
    session.answer('It comes from a submodule.'),
  );
  await observeOnce(box);
  const told = async (cwd, name) => {
    const payload = {
      session_id: cwd + name,
      cwd,
      hook_event_name: 'PostToolUse',
      tool_name: 'Bash',
      tool_response: missing(name),
    };
    return (await box.run(['hook', 'codex'], { input: JSON.stringify(payload) })).stdout;
  };
  expect(await told(box.project, 'build.sh')).toMatch(/earlier fix.*claude-code.*git submodule update/);
  expect(await told(box.project, 'notes.txt')).not.toContain('earlier fix');
  expect(await told(box.repository('other'), 'build.sh')).not.toContain('earlier fix');
});
