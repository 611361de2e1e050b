import { expect, test } from 'vitest';
import { isCheckCommand } from '../../../core/agents/outcomes/check-command.ts';
import { checksOfSteps } from '../../../core/agents/outcomes/session.ts';
import { errorExcerpt, titleOf } from '../../../core/agents/turns/excerpts.ts';

const ran = (command, exitCode = 0) => ({ type: 'command', command, exitCode });
const edit = { type: 'edit', path: 'a.js' };

test.each([
  'npm test',
  'npm run test:unit -- cart',
  'pnpm --filter web build',
  'CI=1 timeout 60 npx vitest run',
  'cd api && ./gradlew :core:test',
  'uv run python -m pytest -x',
  '.venv/bin/pytest tests/',
  'cargo +nightly clippy',
  'go vet ./...',
  'make',
  'make -j 4',
  'node --test',
  'node test.js',
  'yarn tsc --noEmit',
  'bundle exec rspec',
  '.\\gradlew.bat build',
  'bash -c "npm test"',
])('%s is a check', (command) => expect(isCheckCommand(command)).toBe(true));

test.each([
  'cat test.js',
  'test -f a.js',
  'echo "npm test"',
  'git commit -m "fix; npm test"',
  'npm install jest',
  'npm run dev',
  'cargo run test',
  'pytest --version',
  'make clean',
  'grep -r pytest .',
  'cat > ci.sh <<EOF\nnpm test\nEOF',
  '# npm test',
])('%s is not', (command) => expect(isCheckCommand(command)).toBe(false));

test.each([
  ['passed', [edit, ran('npm test 2>&1')]],
  ['passed', [ran('npm test > out.log && echo ok')]],
  ['passed', [ran('npm test -- cart', 1), edit, ran('npx vitest run')]],
  ['passed', [ran('set -euo pipefail\nnpm test | tail -5\necho done')]],
  ['passed', [ran('npm test'), ran('git status'), ran('grep x y', 1)]],
  ['failed', [ran('npm test'), ran('cd api && npm test', 1)]],
  ['failed', [ran('npm test', 1), edit]],
  ['failed', [ran('npm test', 1), ran('npm run lint')]],
  ['failed', [ran('npm test', 1), ran('npm test || true')]],
  ['stale', [ran('npm test'), edit]],
  ['stale', [ran('npm test'), ran("sed -i 's/a/b/' a.js")]],
  ['stale', [ran('npm test'), edit, ran('npm test | tail')]],
  ['unchecked', [edit]],
  ['unchecked', [ran('npm test 2>&1 | tail -20')]],
  ['unchecked', [ran('bash -c "npm test | tail"')]],
  ['unchecked', [ran('npm test || true')]],
  ['unchecked', [ran('npm test; echo $?')]],
  ['unchecked', [ran('npm test &')]],
  ['unchecked', [ran('true || npm test')]],
  ['unchecked', [ran('npm test | grep FAIL', 1)]],
  ['unchecked', [ran('npm test && git push', 1)]],
  ['unchecked', [ran('npm test', null)]],
])('%s: %j', (verification, steps) => expect(checksOfSteps(steps).verification).toBe(verification));

test.each([
  ['## Fix the cart\n\nIt rounds badly.', 'Fix the cart'],
  ['```js\nthrow 1\n```\nWhy does this fail?', 'Why does this fail?'],
  [`The total in cart.js is wrong. ${'More words. '.repeat(9)}`, 'The total in cart.js is wrong.'],
  ['word '.repeat(40), `${'word '.repeat(16).trim()}…`],
  ['支付'.repeat(60), `${'支付'.repeat(39)}支…`],
])('the title of %j', (prompt, title) => expect(titleOf(prompt)).toBe(title));

test('an excerpt keeps the first trouble and the summary, without colours', () => {
  const output = `${'ok 1\n'.repeat(900)}\x1b[31mTypeError: x is null\x1b[0m\n${'  at a.js\n'.repeat(900)}1 of 9 failed`;
  expect(errorExcerpt(output)).toMatch(/^TypeError: x is null\n.{1000,1600}1 of 9 failed$/s);
});
