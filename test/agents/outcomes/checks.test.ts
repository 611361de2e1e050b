import { expect, test } from 'vitest';
import { edit, sh, summaryOf, tool, verdictOf } from './calls.ts';

const pairs = (text) =>
  text
    .trim()
    .split(/\s*\n\s*/)
    .map((line) => line.split(/ +=> +/));

test.each(
  pairs(`
  pytest => python -m pytest -q --tb short --cov src
  pytest tests/test_a.py::test_x => pytest tests/test_a.py
  pytest tests/test_a.py -k round => uv run pytest ./tests/
  pytest -k round_up => pytest -k round
  python tests/test_a.py => pytest
  cd api && pytest tests/test_a.py => pytest api/tests
  npm test -- cart => pnpm run test
  npx jest src/cart.test.js -t rounds => npm test
  npx vitest run src/cart.test.ts => yarn vitest run cart
  cd api && npm test => npm --prefix api test
  (cd api; npm test) => cd /work/shop/web && cd ../api && npm test
  npm test -w api => cd packages/api && npm test
  pnpm --filter @shop/api exec jest => pnpm -r test
  yarn workspace api test => npm test --workspaces
  npx tsc --noEmit => npm run typecheck
  npm run test:e2e => npm run test:all
  npm run lint && npm test => npm run lint && npm test
  cd api && make test => make -C api lint test
  go test ./cart -run TestTax => go test ./...
  go test -run 'TestA|TestB' ./cart => go test -v -count 1 -run Test ./cart/...
  go build ./... => go test -run TestTax ./...
  cd cart && go test => go test ./cart
  cargo test tax -p cart => cargo test --workspace
  cargo check => cargo test
  cargo clippy -- -D warnings => cargo clippy --all-targets
  cd api && cargo test => cargo test --manifest-path api/Cargo.toml
  mvn -pl cart test -Dtest=TaxTest => ./mvnw -q -o clean install
  ./gradlew :cart:test --tests TaxTest => ./gradlew build
  dotnet test --filter Tax => dotnet test -c Release -v q
  npm test => mio run --name tests -- npm test`),
)('%s is cleared by %s', (failed, passed) => expect(verdictOf(sh(failed, 1), edit(), sh(passed))).toBe('passed'));

test.each(
  pairs(`
  pytest => pytest tests/test_other.py
  pytest => pytest -k round
  pytest => pytest -m "not slow"
  pytest => pytest --deselect tests/test_a.py::test_x
  pytest => pytest --ignore=tests/test_a.py
  pytest tests/test_a.py => pytest tests/test_ab.py
  pytest tests/test_a.py tests/test_b.py => pytest tests/test_a.py
  pytest => npm test
  npm test => npm test -- cart
  npm test => npx jest -t rounds
  npm test => npm run test:unit
  npm test => node a.test.js
  npm run test:e2e => npm test
  npx playwright test => npm test
  npm run build => npx tsc
  npm run lint && npm test => npm run lint
  npx eslint . => npx eslint src/a.js
  tsc -p api => tsc -p web
  cd api && npm test => cd web && npm test
  cd api && npm test => npm test
  npm test => cd api && npm test
  npm test -w api => npm test -w web
  npm test --workspaces => npm test -w web
  pnpm -C api test => pnpm -C web test
  make -C api test => make test
  make test => make test TESTS=cart
  make test => make -n test
  go test ./... => go test
  go test ./... => go test -short ./...
  go test ./cart/tax => go test ./cart
  go test -tags integration ./... => go test ./...
  go test ./... => go build ./...
  go vet ./... => go test ./...
  cargo test => cargo test tax
  cargo test => cargo test --lib
  cargo test --workspace => cargo test -p cart
  mvn test => mvn package -DskipTests
  mvn verify => mvn test
  mvn test => mvn test -Dtest=TaxTest
  ./gradlew test => ./gradlew build -x test
  ./gradlew test => ./gradlew :cart:test
  dotnet test => dotnet test --filter Tax
  npm test => ssh ci npm test`),
)('%s is not cleared by %s', (failed, passed) => expect(verdictOf(sh(failed, 1), edit(), sh(passed))).toBe('failed'));

test("a project's script clears the runner that it shows itself to be", () => {
  const failed = sh('go test -tags e2e ./cart', 1);
  expect(verdictOf(failed, sh('mise run test:ci', 0, '[test:ci] $ go test -tags=e2e ./...'))).toBe('passed');
  expect(verdictOf(failed, sh('mise run test', 0, '[test] $ go test ./...'))).toBe('failed');
  expect(verdictOf(sh('pytest a.py', 1), sh('make test', 0, '=== 3 passed in 0.1s ==='))).toBe('passed');
});

test("a call's own folder counts", () => {
  const inFolder = (workdir, exitCode) => ['exec_command', { cmd: 'npm test', workdir }, { exitCode }];
  expect(verdictOf(inFolder('/work/shop/api', 1), inFolder('/work/shop/web', 0))).toBe('failed');
  expect(verdictOf(inFolder('/work/shop/api', 1), sh('cd api && npm test'))).toBe('passed');
});

const RUNNERS = [
  [
    'npx jest',
    'Tests:       1 skipped, 8 passed, 9 total',
    'Test Suites: 1 failed, 1 passed, 2 total\nTests:       8 passed, 8 total',
  ],
  [
    'npm test',
    ' Test Files  2 passed (2)\n      Tests  \x1b[32m9 passed\x1b[0m (9)',
    '      Tests  1 failed | 8 passed (9)',
  ],
  ['npx mocha', '  9 passing (4ms)', '  8 passing (4ms)\r\n  1 failing\r\n'],
  ['node --test', 'ℹ pass 9\nℹ fail 0', '# pass 8\n# fail 1'],
  ['bun test', ' 9 pass\n 0 fail', ' 8 pass\n 1 fail'],
  ['deno test', 'ok | 9 passed | 0 failed (3ms)', 'FAILED | 8 passed | 1 failed (3ms)'],
  ['npx playwright test', '  9 passed (4.1s)', '  1 failed\n    [chromium] › a.spec.ts\n  8 passed (4.1s)'],
  ['pnpm test', 'Tests  9 passed (9)', 'Tests  9 passed (9)\n\u2009ELIFECYCLE\u2009 Test failed.'],
  ['npx tsc --noEmit', '', "a.ts(1,7): error TS2322: Type 'string' is not a number."],
  ['npx eslint .', '✖ 2 problems (0 errors, 2 warnings)', '✖ 2 problems (1 error, 1 warning)'],
  ['pytest', '===== 9 passed, 1 xfailed, 2 warnings in 0.12s =====', '8 passed, 1 error in 0.12s'],
  ['python -m unittest', 'Ran 9 tests in 0.1s\n\nOK (skipped=1)', 'Ran 9 tests in 0.1s\n\nFAILED (errors=1)'],
  ['mypy .', 'Success: no issues found in 3 source files', 'Found 1 error in 1 file (checked 3 source files)'],
  ['ruff check', 'All checks passed!', 'Found 2 errors.'],
  ['go test ./...', 'ok  \tshop/cart\t(cached)', 'ok  \tshop/tax\t0.1s\nFAIL'],
  ['go vet ./...', '', './a.go:3:2: undefined: tax'],
  [
    'cargo test',
    'test result: ok. 9 passed; 0 failed',
    'test result: ok. 1 passed\ntest result: FAILED. 8 passed; 1 failed',
  ],
  ['cargo test --lib', 'test result: ok. 9 passed; 0 failed', 'error: could not compile `shop` (lib test)'],
  ['cargo clippy', '    Finished `dev` profile target(s) in 1.2s', 'error: could not compile `shop`'],
  ['cargo nextest run', '  Summary [ 0.1s] 9 tests run: 9 passed', '  Summary [ 0.1s] 9 tests run: 8 passed, 1 failed'],
  ['mvn test', '[INFO] BUILD SUCCESS', '[ERROR] Tests run: 9, Failures: 0, Errors: 1, Skipped: 0'],
  ['mvn verify', '[INFO] Tests run: 9, Failures: 0, Errors: 0, Skipped: 0', '[INFO] BUILD FAILURE'],
  ['./gradlew test', 'BUILD SUCCESSFUL in 2s', 'BUILD FAILED in 2s'],
  ['dotnet test', 'Passed!  - Failed:     0, Passed:     9', 'Failed!  - Failed:     1, Passed:     8'],
  ['dotnet build', 'Build succeeded.\n    0 Error(s)', 'Build FAILED.'],
  ['make test', '9 passed in 0.1s', 'make: *** [Makefile:3: test] Error 1'],
];

test.each(RUNNERS)('%s behind a pipe is judged by its summary', (command, passed, failed) => {
  expect(verdictOf(sh(`${command} 2>&1 | tail -5`, 0, passed))).toBe('passed');
  expect(verdictOf(sh(`${command} 2>&1 | tail -5`, 0, 'Starting'))).toBe('unchecked');
  for (const mask of ['| tail -5', '| grep -i fail', '| head', '|| true', '; echo done', '> log; cat log'])
    expect(verdictOf(sh(`${command} 2>&1 ${mask}`, 0, failed)), mask).toBe('failed');
});

test.each([
  ['unchecked', sh('go test ./... | head -2', 0, 'ok  \ta\t0.1s\nok  \tb\t0.1s')],
  ['passed', sh('go test ./... | head -20', 0, 'ok  \ta\t0.1s\nok  \tb\t0.1s')],
  ['unchecked', sh('go test ./... | grep ok', 0, 'ok  \ta\t0.1s')],
  ['unchecked', sh('npx mocha | grep passing', 0, '8 passing')],
  ['unchecked', sh('npx tsc 2>&1 | grep cart.ts', 1)],
  ['unchecked', sh('go build ./... 2>/dev/null | tail')],
  ['unchecked', sh('npm test 2>&1 | head -3', 0, '> shop@1.0.0 test\n> vitest run')],
  ['unchecked', sh('npm test | tail', 0, 'Compiled successfully')],
  ['unchecked', sh('cat old.log | tail', 0, '9 passed')],
  ['unchecked', sh('cd nowhere && npm test', 1, 'bash: line 1: cd: nowhere: No such file or directory')],
  ['unchecked', sh('npm run test:unt', 1, 'npm error Missing script: "test:unt"')],
  ['unchecked', sh('(cd a; pytest | tail -1); (cd b; pytest | head -1)', 0, '9 passed\ncollecting')],
  ['passed', sh('pytest || true', 0, '9 passed in 1s')],
  ['passed', sh('pytest | tail', 0, 'a.ts: error TS1: expected\n9 passed in 1s')],
  ['passed', sh('pytest && git push', 1, '9 passed in 1s\nrejected')],
  ['failed', sh('pytest && git push', 1, '1 failed in 1s')],
  ['failed', sh('ruff check | tail; pytest | tail', 0, 'Found 2 errors.\n9 passed in 1s')],
  ['failed', sh('npm test || exit 1\necho done', 1)],
])('%s: %j', (verdict, call) => expect(verdictOf(call)).toBe(verdict));

test('the summary tells which check of a chain failed', () => {
  expect(verdictOf(sh('ruff check && pytest', 1, '1 failed in 1s'), sh('pytest'))).toBe('passed');
});

test("a step keeps a piped check's verdict and error", () => {
  expect(summaryOf(sh('pytest | tail', 0, '1 failed')).steps).toEqual([
    { type: 'command', command: 'pytest | tail', exitCode: 0, verdict: 'failed', error: '1 failed' },
  ]);
});

const job = (status, exitCode, text = '') => ({
  id: 'job_01',
  name: 'npm test',
  status,
  exitCode,
  lines: [{ n: 1, text }],
});
const start = tool('mcp__mio__monitor_start', { command: 'npm test' }, job('running', null));
const exit = (exitCode) => ({
  events: [
    {
      type: 'exit',
      sourceId: 'job_01',
      text: `npm test exited with code ${exitCode}.`,
      data: { status: 'exited', exitCode },
    },
  ],
});
const started = 'Started tests (job_01, pid 7).\nFollow it with "mio logs -f job_01".';

test.each([
  ['passed', [tool('mio_monitor_start', { argv: ['npm', 'test'] }, job('exited', 0))]],
  [
    'failed',
    [
      tool('mcp_mio_monitor_start', { command: 'npm test' }, [
        { type: 'text', text: JSON.stringify(job('exited', 1)) },
      ]),
    ],
  ],
  ['failed', [tool('mcp__mio__monitor_start', { command: 'npm test', cwd: 'api' }, job('exited', 1)), sh('npm test')]],
  ['unchecked', [start]],
  ['unchecked', [start, tool('mcp__mio__monitor_read', { id: 'job_01' }, job('stopped', 143))]],
  ['failed', [start, tool('mcp__mio__wait', { id: 'job_01' }, exit(1))]],
  ['passed', [start, tool('mcp__mio__status', {}, { jobs: [job('exited', 0)] })]],
  ['stale', [start, edit(), tool('mcp__mio__monitor_read', { id: 'job_01' }, job('exited', 0))]],
  ['passed', [start, edit(), sh('npm test'), tool('mcp__mio__wait', { id: 'job_01' }, exit(1))]],
  [
    'passed',
    [
      tool('mcp__mio__monitor_start', { command: 'npm test' }, job('exited', 1)),
      tool('mcp__mio__monitor_start', { id: 'job_01' }, job('running', null)),
      tool('mcp__mio__wait', { id: 'job_01' }, exit(0)),
    ],
  ],
  ['failed', [tool('mcp__mio__wait', { id: 'job_01' }, exit(1))]],
  ['unchecked', [tool('mcp__mio__status', {}, { jobs: [job('exited', 1)] })]],
  ['unchecked', [sh('mio --json ps', 0, JSON.stringify({ jobs: [job('exited', 1)] }))]],
  ['failed', [sh('mio run -c -- "cd api && npm test"', 1)]],
  ['unchecked', [sh('mio run -b --name tests -- npm test', 0, started)]],
  [
    'failed',
    [sh('mio run -b --name tests -- npm test', 0, started), sh('mio wait tests', 0, 'exit: tests exited with code 1.')],
  ],
  [
    'failed',
    [sh('mio run -b --name tests -- npm test && mio wait tests', 0, `${started}\nexit: tests exited with code 1.`)],
  ],
  [
    'failed',
    [
      sh('npm test', null, 'Command running in background with ID: b1. Output is being written to: b1.output'),
      tool(
        'TaskOutput',
        { task_id: 'b1' },
        '<status>failed</status>\n\n<exit_code>1</exit_code>\n\n<output>\nno\n</output>',
      ),
    ],
  ],
])('a job counts when its end is seen: %# is %s', (verdict, calls) => expect(verdictOf(...calls)).toBe(verdict));

test("of a job's reply, the output is kept and Mio's own words are not", () => {
  const reply = { ...job('exited', 1, 'TypeError: no'), fix: 'edited price.js', note: 'quoted' };
  expect(summaryOf(tool('mcp__mio__monitor_start', { command: 'npm test' }, reply)).steps).toEqual([
    { type: 'command', command: 'npm test', exitCode: 1, error: 'TypeError: no' },
  ]);
});

test('a failure outlasts any number of other checks, which stay bounded', () => {
  const others = Array.from({ length: 700 }, (_, at) => sh(`pytest tests/test_${at}.py`));
  const { verification, checks, steps } = summaryOf(sh('npm test', 1), ...others);
  expect([verification, checks.length, steps.length]).toEqual(['failed', 60, 300]);
});
