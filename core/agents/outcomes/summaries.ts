import type { CheckKind, Language } from './check-command.ts';

/** What a runner prints when it is done. */
export interface Summary {
  /** Absent for what speaks of whatever was run. */
  kind?: CheckKind;
  language?: Language;
  fail?: RegExp;
  pass?: RegExp;
  /** Its pass speaks for one package or comes before the failures, so it counts only where the end was seen. */
  needsEnd?: true;
  /** Its failure is a diagnostic, which tests that pass may print as well. */
  isDiagnostic?: true;
}

const SUMMARIES: Summary[] = [
  // Jest, Vitest
  {
    kind: 'test',
    language: 'js',
    fail: /^(?:Tests|Test Suites|Test Files):? +[1-9]\d* failed|^Errors +[1-9]\d* errors?$|^FAIL +\S.*\.[cm]?[jt]sx?\b/m,
    pass: /^Tests:? +(?:\d+ \w+, )*\d+ passed/m,
  },
  // Bun, node --test, Deno, AVA, Jasmine
  {
    kind: 'test',
    language: 'js',
    fail: /^[1-9]\d* (?:fail|tests? failed)$|^[#ℹ] (?:fail|cancelled) [1-9]|^✖ failing tests:|^FAILED \| \d+ passed|^\d+ specs?, [1-9]\d* failures?/m,
    pass: /^0 fail$|^[#ℹ] fail 0$|^ok \| \d+ passed|^\d+ tests? passed$|^\d+ specs?, 0 failures/m,
  },
  // Mocha, Playwright, Cypress
  {
    kind: 'test',
    language: 'js',
    fail: /^[1-9]\d* (?:failing|did not run)$|^✖ +\d+ of \d+ failed/m,
    pass: /^\d+ passing\b|^\d+ passed \([\d.]+(?:ms|s|m)\)$|All specs passed!/m,
    needsEnd: true,
  },
  // pytest
  {
    kind: 'test',
    language: 'python',
    fail: /^(?:=+ )?(?:\d+ \w+, )*[1-9]\d* (?:failed|errors?)(?:, \d+ \w+)*(?: in [\d.]+ ?s.*)?(?: =+)?$(?<!warnings?, \d+ informations?)|^FAILED \S+::/m,
    pass: /^(?:=+ )?\d+ passed(?:, \d+ \w+)*(?: in [\d.]+ ?s.*)?(?: =+)?$/m,
  },
  // unittest, tox
  {
    kind: 'test',
    language: 'python',
    fail: /^FAILED \((?:failures|errors)=|^evaluation failed :\(/m,
    pass: /^Ran \d+ tests? in .*\n+OK\b|(?<![\s\S])OK(?: \(skipped=\d+\))?$(?!\n.)|^congratulations :\)/m,
  },
  {
    kind: 'test',
    language: 'go',
    fail: /^FAIL(?:$|\s+\S+\s+(?:[\d.]+s|\[\w+ failed\]))|^--- FAIL: /m,
    pass: /^ok\s+\S+\s+(?:[\d.]+s|\(cached\))/m,
    needsEnd: true,
  },
  {
    kind: 'test',
    language: 'rust',
    fail: /^test result: FAILED|^error: (?:doc)?test failed/m,
    pass: /^test result: ok/m,
    needsEnd: true,
  },
  // nextest
  {
    kind: 'test',
    language: 'rust',
    fail: /^Summary \[.* tests? run: .*\b[1-9]\d* (?:failed|timed out)|^error: test run failed/m,
    pass: /^Summary \[.* tests? run: \d+ passed/m,
  },
  // Surefire, Gradle
  {
    kind: 'test',
    language: 'jvm',
    fail: /^Tests run: \d+, Failures: (?:[1-9]|0, Errors: [1-9])|^\d+ tests? completed, [1-9]\d* failed/m,
    pass: /^Tests run: [1-9]\d*, Failures: 0, Errors: 0, Skipped: \d+$/m,
    needsEnd: true,
  },
  {
    kind: 'test',
    language: 'dotnet',
    fail: /^Failed! +- |^Test Run Failed\.|^Test summary: total: \d+[,;] failed: [1-9]|^Test run summary: Failed!/m,
    pass: /^Passed! +- |^Test Run Successful\.|^Test summary: total: \d+[,;] failed: 0|^Test run summary: Passed!/m,
  },
  {
    kind: 'test',
    language: 'ruby',
    fail: /^\d+ (?:examples?|runs, \d+ assertions), (?:[1-9]\d* failures?|0 failures, [1-9]\d* errors?)/m,
    pass: /^\d+ (?:examples?|runs, \d+ assertions), 0 failures/m,
  },
  { kind: 'test', language: 'php', fail: /^(?:FAILURES|ERRORS)!$/m, pass: /^OK \(\d+ tests?, /m },

  {
    kind: 'build',
    language: 'js',
    fail: /\berror TS\d+: |^error during build:|^Failed to compile\./m,
    isDiagnostic: true,
  },
  {
    kind: 'build',
    language: 'js',
    pass: /^✓ built in |⚡️ Build success in |[Cc]ompiled successfully/m,
    needsEnd: true,
  },
  // mypy, Pyright, tsc
  {
    kind: 'build',
    fail: /^Found [1-9]\d* errors? in |^[1-9]\d* errors?, \d+ warnings?, \d+ information/m,
    pass: /^Success: no issues found|^0 errors, \d+ warnings?, \d+ information/m,
  },
  { kind: 'build', language: 'go', fail: /^(?:vet: )?\S+\.go:\d+:\d+: (?!.*\(\w+\)$)/m, isDiagnostic: true },
  { kind: 'build', language: 'rust', fail: /^error(?:\[E\d+\]: |: could not compile )/m, isDiagnostic: true },
  { kind: 'build', language: 'rust', pass: /^Finished .*target\(s\) in /m },
  {
    kind: 'build',
    language: 'dotnet',
    fail: /^Build (?:FAILED\.|failed with )|^[1-9]\d* Error\(s\)$|: error (?:CS|FS|BC|MSB|NU)\d+: /m,
    pass: /^Build succeeded\b|^0 Error\(s\)$/m,
  },

  // ESLint, Biome, Prettier
  {
    kind: 'lint',
    language: 'js',
    fail: /^✖ \d+ problems? \([1-9]|^ESLint found too many warnings|^Code style issues found/m,
    pass: /^✖ \d+ problems? \(0 errors|^✔ No ESLint warnings or errors|^Checked \d+ files? in |^All matched files use Prettier/m,
    needsEnd: true,
  },
  { kind: 'lint', fail: /^Found [1-9]\d* errors?(?:\.$| \(\d+ fixed, [1-9])/m },
  { kind: 'lint', language: 'python', pass: /^All checks passed!|^Found \d+ errors? \(\d+ fixed, 0 remaining/m },
  { kind: 'lint', language: 'go', fail: /^[1-9]\d* issues?:$/m, pass: /^0 issues\.$/m },

  {
    language: 'jvm',
    fail: /^BUILD FAIL(?:URE|ED)\b|^FAILURE: Build failed|^Failed to execute goal |cwiki\.apache\.org\/confluence\/display\/MAVEN\//m,
    pass: /^BUILD SUCCESS(?:FUL)?\b/m,
  },
  // npm, pnpm, Yarn, Bun, Turborepo, make, mise, just
  {
    fail: /^ELIFECYCLE\b|^ERR_PNPM_RECURSIVE_\w+_FIRST_FAIL|^npm (?:error|ERR!) (?:Lifecycle script|Test failed|code (?:\d|ELIFECYCLE))|^error Command failed with exit code|^error: script ".*" exited with code|^ERROR +run failed|^g?make(?:\[\d+\])?: \*\*\* .*Error \d|^ERROR task failed|^error: Recipe `.*` failed/m,
  },
];

/** Indentation, and the names that Maven and task runners put before each line. */
const LINE_PREFIX =
  /^[^\S\n]*(?:\[[\w:.-]{1,40}\] |[\w@/.-]{1,60}[: ](?:test|lint|build|typecheck)[\w:-]{0,20}: )?[^\S\n]*/;
const LONGEST_LINE = 300;

export const bareLines = (output: string): string[] =>
  output.split(/\r\n?|\n/).map((line) => line.slice(0, LONGEST_LINE).replace(LINE_PREFIX, '').trimEnd());

export interface Found extends Pick<Summary, 'kind' | 'language' | 'needsEnd' | 'isDiagnostic'> {
  passed: boolean;
  /** How often it stands there. */
  count: number;
}

export function summariesIn(lines: string[]): Found[] {
  const text = lines.join('\n').trim();
  return SUMMARIES.flatMap(({ fail, pass, ...summary }): Found[] => {
    if (fail?.test(text)) return [{ ...summary, passed: false, count: 1 }];
    return pass?.test(text) ? [{ ...summary, passed: true, count: text.split(pass).length - 1 }] : [];
  });
}
