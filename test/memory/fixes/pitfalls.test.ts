import { expect, test } from 'vitest';
import { commonMoment } from '../../../core/agents/hooks/common-moment.ts';
import { errorSignatures } from '../../../core/agents/turns/error-signature.ts';
import { errorExcerpt } from '../../../core/agents/turns/excerpts.ts';
import { findFixes } from '../../../core/memory/fixes/fixes.ts';
import { sessionStartContext } from '../../../core/memory/recall/opening.ts';
import { commandContext, failureContext } from '../../../core/memory/recall/unasked.ts';
import { sandbox } from '../../support/sandbox.ts';
import { claudeSession, observeOnce } from '../observer/samples.ts';
import { addTurn, edited, ran } from '../recall/history.ts';

let serial = 0;
const agent = (box) => ({ host: 'claude-code', sessionId: `new-${++serial}`, cwd: box.project });
const lines = (output) => errorSignatures(output).map(({ line }) => line);
const signatures = (output) => errorSignatures(output).map(({ signature }) => signature);

test.each([
  ['a.go:1:2: string `a` has 3 occurrences (goconst)', 'b/c.go:7:1: string `zz` has 5 occurrences, see `Z` (goconst)'],
  ["  3:7  error  'a' is never used  no-unused-vars", "  9:1  error  'b' is assigned but unused  no-unused-vars"],
  ['a.py:1:8: F401 `os` imported but unused', 'b.py:3:1: F401 `sys` imported but unused'],
  ['src/a.ts:1:2 lint/style/useConst ━━━', 'b.ts:5:9 lint/style/useConst  FIXABLE  ━━━'],
])('a lint error is known by its rule: %s', (first, again) => {
  expect(signatures(first)).toHaveLength(1);
  expect(signatures(again)).toEqual(signatures(first));
});

test.each([
  '[lint] ERROR task failed',
  'husky - pre-commit script failed (code 1)',
  'error: script "check" exited with code 1',
  'error: Recipe `lint` failed on line 4 with exit code 1',
  'task: Failed to run task "lint": exit status 1',
  ' ERROR  run failed: command  exited (1)',
  '<tool_use_error>Sibling tool call errored</tool_use_error>',
  'Error: the gateway is unreachable\n 12 pass\n 0 fail',
])('%j is no error', (output) => {
  expect(lines(output)).toEqual([]);
});

test.each([
  ['Error: no such order\n--- FAIL: TestTax (0.1s)\n    tax_test.go:9: rate table must be loaded\nFAIL', /rate table/],
  [
    '=== RUN TestA\n a_test.go:3: failed to dial\n--- PASS: TestA\n=== RUN TestB\n b_test.go:9: lock is held\n--- FAIL: TestB',
    /lock is held/,
  ],
  ['Error: no such order\nTypeError: rate is not a function\n  at a.ts:1\n(fail) tax > rounds\n 1 fail', /rate is not/],
  ["error: no such order\nsrc/a.ts(1,2): error TS2304: Cannot find name 'db'.", /TS2304/],
  ['{"errors":[{"message":"Field \'size\' does not exist"}]}', /^error: Field 'size'/],
])('the telling line of %j', (output, telling) => {
  expect(lines(output)).toEqual([expect.stringMatching(telling)]);
});

test('a stored excerpt keeps the errors in the middle of a long output', () => {
  const filler = 'a line of source\n'.repeat(200);
  const output = `a.go:1:1: too long (funlen)\n${filler}b.go:2:2: unchecked (errcheck)\n${filler}`;
  expect(signatures(errorExcerpt(output))).toEqual(signatures(output));
});

test.each([
  ['make lint 2>&1 | tail', 'a.go:1:1: too long (funlen)', true],
  ['wrap npm test | tail', "error: unrecognized subcommand 'npm'", true],
  ['make lint', 'a.go:1:1: too long (funlen)', false],
  ['cat old.log | tail', 'a.go:1:1: too long (funlen)', false],
  ['npm test | tail', 'Error: the gateway is unreachable', false],
])('whether %s hides a failure that prints %j', (command, stdout, hides) => {
  const payload = {
    hook_event_name: 'PostToolUse',
    tool_name: 'Bash',
    tool_input: { command },
    tool_response: { stdout },
  };
  expect(commonMoment(payload).failure).toBe(hides ? stdout : undefined);
});

test('of errors that were cured together, each brings the sentence about itself', async () => {
  const box = sandbox();
  const [long, unchecked] = ['a.go:1:1: function is too long (funlen)', 'a.go:9:2: result is unchecked (errcheck)'];
  const session = claudeSession(box, { time: Date.now() - 60_000 });
  const edit = () => session.tool('Edit', { file_path: `${box.project}/a.go` }, 'Updated.');
  session.write(
    session.prompt('Add coupons'),
    session.tool('Bash', { command: 'make lint' }, `Exit code 1\n${long}\n${unchecked}\nmake: *** [lint] Error 1`),
    session.answer('Let me read the file. I will split the long function into two stages.'),
    edit(),
    session.answer('For errcheck I will wrap the result in must().'),
    edit(),
    session.tool('Bash', { command: 'make fmt && make lint' }),
    session.answer('Coupons can now be stacked.'),
  );
  await observeOnce(box);
  expect(failureContext(box.mio, agent(box), long)).toMatch(
    /It said: I will split the long function into two stages\.(?! For)/,
  );
  expect(failureContext(box.mio, agent(box), unchecked)).toMatch(
    /It said: For errcheck I will wrap the result in must/,
  );
});

const MISSING = (name) => `bash: ${name}: command not found`;

test.each([
  ['only edits', 'TypeError: rate is not a function', ['npm test', edited('a.ts'), ran('npm test')]],
  ['a narrower check', '--- FAIL: TestA\n a_test.go:1: lock is held', ['go test ./...', ran('go test ./b')]],
  ['a bypass', 'error: subject may not be empty, rejected', ['git commit -m a', ran('git commit -m a --no-verify')]],
  ['another tool', 'Error: connect ECONNREFUSED 127.0.0.1:5432', ['pnpm test', ran('cargo test')]],
  ['another script', "Error: Cannot find module 'pg'", ['npm run build', ran('npm run lint')]],
])('%s is no cure', (_, error, [command, ...steps]) => {
  const box = sandbox();
  addTurn(box, { steps: [ran(command, 1, error), ...steps] });
  expect(failureContext(box.mio, agent(box), error)).toBeNull();
});

test.each([
  ['npm test', 'nvm use && npm test', 'Error: this package requires Node 22'],
  ['git add a/b.ts', 'cd .. && git add a/b.ts', "fatal: pathspec 'a/b.ts' did not match any files"],
  ['tool get --repo me/x', 'tool get --repo us/x', "error: could not resolve a repository named 'me/x'"],
])('%s is cured by %s', (command, instead, error) => {
  const box = sandbox();
  addTurn(box, { steps: [ran(command, 1, error), ran(instead)] });
  expect(failureContext(box.mio, agent(box), error.replace(/'.*'/, "'c/d'"))).toContain(`ran \`${instead}\` instead`);
});

function workAround(box, failed, error, worked, fields = {}) {
  return addTurn(box, { steps: [ran(failed, 1, error), ran(worked)], ...fields });
}

test.each([
  ['python ARG', MISSING('python'), 'python3 ARG', 'python', 'python3'],
  ['pytest ARG | tail', MISSING('pytest'), 'uv run pytest ARG | tail', 'pytest', 'uv run pytest'],
  ['wrap npm run ARG', "error: unrecognized subcommand 'npm'", 'npm run ARG', 'wrap npm', 'npm'],
  ['docker-compose up ARG', MISSING('docker-compose'), 'docker compose up ARG', 'docker-compose', 'docker compose'],
  [
    'npm install ARG',
    'npm error ERESOLVE unable to resolve',
    'npm install ARG --legacy-peer-deps',
    'npm install',
    'npm install --legacy-peer-deps',
  ],
])('%s is worked around, whatever its arguments', (failed, error, worked, plain, instead) => {
  const box = sandbox();
  const before = (line) => commandContext(box.mio, agent(box), `cd app && ${line.replace('ARG', 'third')}`);
  workAround(box, failed.replace('ARG', 'one'), error, worked.replace('ARG', 'one'));
  expect(before(failed)).toBeNull();
  workAround(box, failed.replace('ARG', 'two'), error, worked.replace('ARG', 'two'));
  addTurn(box, { steps: [ran(worked)] });
  for (const told of [before(failed), sessionStartContext(box.mio, agent(box))]) {
    expect(told).toContain(`\`${plain}\` fails here`);
    expect(told).toContain(`\`${instead}\` works in its place`);
  }
  expect(before(worked)).toBeNull();
});

test.each([
  [[1, 2, 3], false],
  [[3, 2, 1], false],
  [[2, 3, 1], false],
  [[2, 0, 1], true],
])('with turns stored in the order %j, of which 0 and 3 ran the plain way, it stands: %s', (order, stands) => {
  const box = sandbox();
  for (const place of order) {
    const started_at = Date.now() - 100_000 + place * 1000;
    if (place % 3 === 0) addTurn(box, { steps: [ran('python c.py')], started_at });
    else workAround(box, 'python a.py', MISSING('python'), 'python3 a.py', { started_at });
  }
  expect(commandContext(box.mio, agent(box), 'python b.py') !== null).toBe(stands);
});

test('a workaround is listed with its evidence and how often it was given, and goes with its turns', async () => {
  const box = sandbox();
  const turns = [1, 2].map(() => workAround(box, 'python a.py', MISSING('python'), 'python3 a.py'));
  sessionStartContext(box.mio, agent(box));
  expect((await box.invoke('learn.list')).pitfalls).toMatchObject([
    {
      content: '`python` fails → `python3` works',
      sessions: 2,
      given: 1,
      evidence: turns.map((turnId) => ({ turnId })),
    },
  ]);
  await box.invoke('data.forget', { ids: turns });
  expect((await box.invoke('learn.list')).pitfalls).toEqual([]);
});

test('a dismissed workaround reaches no agent, even when it is met again, until that is taken back', async () => {
  const box = sandbox();
  const meet = () => workAround(box, 'python a.py', MISSING('python'), 'python3 a.py');
  const told = async () => [
    (await box.invoke('learn.list')).pitfalls.length > 0,
    commandContext(box.mio, agent(box), 'python b.py') !== null,
    findFixes(box.mio, MISSING('python'), projectId).length > 0,
    (await box.invoke('memory.search', { query: 'python', types: ['fix'] })).results.length > 0,
  ];
  meet();
  meet();
  const [{ id, projectId }] = (await box.invoke('learn.list')).pitfalls;
  await box.invoke('learn.dismiss', { id });
  meet();
  meet();
  expect(await told()).toEqual([false, false, false, false]);
  await box.invoke('learn.dismiss', { id, dismissed: false });
  expect(await told()).toEqual([true, true, true, true]);
});
