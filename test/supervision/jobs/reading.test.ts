import { expect, test } from 'vitest';
import { failureLines } from '../../../core/supervision/jobs/output/failure.ts';
import { questionIn } from '../../../core/supervision/jobs/output/question.ts';
import { backgroundInput, bufferingHint } from '../../../core/supervision/jobs/pipelines.ts';

/** The lines that begin with ! are those to be reported, in that order. */
const FAILURES = {
  vitest: `   × rounds 4ms
⎯⎯⎯ Failed Tests 1 ⎯⎯⎯
! FAIL  cart.test.ts > cart > rounds
!AssertionError: expected 849.15 to be 849
- Expected
+ Received
!- 849
!+ 849.15
! ❯ cart.test.ts:4:19
! Test Files  1 failed (1)
!      Tests  1 failed | 7 passed (8)
   Duration  310ms`,
  jest: `FAIL src/cart.test.js
!  ● cart › rounds
!    expect(received).toBe(expected)
!    Expected: 849
!    Received: 849.15
    > 4 |   expect(total).toBe(849);
!      at Object.toBe (src/cart.test.js:4:17)
!Test Suites: 1 failed, 1 total
!Tests:       1 failed, 7 passed, 8 total
Ran all test suites.`,
  pytest: `=== FAILURES ===
!______ test_rounds ______
>       assert total() == 849
!E       assert 849.15 == 849
!tests/test_cart.py:4: AssertionError
FAILED tests/test_cart.py::test_rounds - assert 849.15 == 849
!=== 1 failed, 7 passed in 0.05s ===`,
  go: `!--- FAIL: TestRounds (0.00s)
!    cart_test.go:9: got 849.15, want 849
FAIL
!FAIL	shop/cart	0.002s
!FAIL`,
  cargo: `test rounds ... FAILED
!---- rounds stdout ----
!thread 'rounds' panicked at src/lib.rs:9:5:
!assertion \`left == right\` failed
!  left: 850
! right: 849
!test result: FAILED. 7 passed; 1 failed
error: test failed, to rerun pass \`--lib\``,
  rustc: `warning: unused import
 --> src/a.rs:1:5
!error[E0308]: mismatched types
! --> src/main.rs:2:18
error[E0425]: cannot find value
!error: could not compile \`shop\` due to 2 previous errors`,
  'tsc under turbo': `!web:build: src/a.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.
web:build: src/b.ts(1,1): error TS2304: Cannot find name 'x'.
!web:build: Found 2 errors in 2 files.
Failed: web#build`,
  gcc: `a.c:2:7: warning: unused variable 'x'
!a.c:3:3: error: 'y' undeclared
a.c:4:3: error: 'z' undeclared
!    4 |   z;
!make: *** [Makefile:2: all] Error 1`,
  'a crash': `!Error: connect ECONNREFUSED 127.0.0.1:5432
    at TCPConnectWrap.afterConnect (node:net:1611:16)
!    at connect (/app/db.js:8:3)
!  port: 5432
}
Node.js v24.1.0`,
};

test.each(Object.entries(FAILURES))('a failure of %s leads with its cause', (_, sample) => {
  const lines = sample.split('\n');
  const wanted = lines.filter((line) => line.startsWith('!')).map((line) => line.slice(1).trim());
  const output = lines.map((line) => line.replace(/^!/, ''));
  expect(failureLines(output, 7)).toEqual(wanted);
});

test('output that names no cause gives none', () => {
  expect(failureLines(['Next steps:', '1) Open the page', '0 errors so far', 'Killed'], 7)).toBeUndefined();
});

test.each([
  [[], 'Overwrite it? (y/n) ', 'Overwrite it? (y/n)'],
  [[], 'package name: (shop) ', 'package name: (shop)'],
  [['Drop the table? [yes/no]'], null, 'Drop the table? [yes/no]'],
  [['? Pick a framework', '❯ React', '  Vue'], null, '? Pick a framework | ❯ React | Vue'],
  [['Did you mean "test"?'], null, undefined],
  [['Drop the table? [y/N] y', 'dropped'], null, undefined],
  [['press h + enter to show help'], null, undefined],
  [[], 'Downloading 45% [====>    ]', undefined],
  [[], '######', undefined],
  [[], 'Compiling...', undefined],
])('after %j and %j the question is %j', (lines, partial, question) => {
  expect(questionIn(lines, partial)).toBe(question);
});

test.each([
  ['tail -f app.log | grep ERROR', '--line-buffered'],
  ['kubectl logs -f web | grep --line-buffered a | sed s/a/b/', '-u'],
  ['npm run dev 2>&1 | tail -20', 'leave it out'],
  ['tail -f app.log | grep --line-buffered ERROR', undefined],
  ['tail -f app.log | stdbuf -oL cut -c1-80', undefined],
  ['npm test | grep FAIL', undefined],
])('%s is hinted %j', (command, cure) => {
  expect(bufferingHint(command, false)).toEqual(cure && expect.stringContaining(cure));
});

test.each([
  ['rg TODO', 'ignore'],
  ['claude -p "sum up"', 'ignore'],
  ['kilo run "sum up"', 'ignore'],
  ['cat plan.sql && ./migrate | tee log', 'open'],
  ['npx tailwindcss --watch', 'open'],
])('the input of %s is %s', (command, input) => {
  expect(backgroundInput({ command })).toBe(input);
});
