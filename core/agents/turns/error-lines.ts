// Finds the lines of a command's output that tell one error from another. Hooks load this file.

import { stripVTControlCharacters } from 'node:util';
import { ASSERTION, COMPILER_ERROR, EXCEPTION, FAILED_TEST } from '../../base/failures/patterns.ts';

export interface ErrorLine {
  line: string;
  /** Set on a line that is a whole error, whatever else was printed. */
  kind?: 'lint' | 'build' | 'test' | 'missing command';
  /** The lint rule that it names. */
  rule?: string;
  /** The line that names its failed test. */
  test?: string;
}

const LONGEST_LINE = 400;
const MAX_OUTPUT = 64_000;
const TEST_LINES = 60;

const COMPLAINT =
  /error|exception|fatal|panic|fail|cannot|can't|could not|couldn't|unable|not found|no such|not defined|undefined|denied|refused|missing|invalid|unknown|unexpected|unresolved|unrecognized|timed out|in use|not recognized|does not|violat|no module|no rule|no space|no matches found|not permitted|not allowed|not used|unsupported|incompatible|already exists|conflict|rejected|segmentation|out of memory|exceeded|must use|requires|错误|失败|找不到|无法/i;
const ERROR_CODE = /\b(?:E(?!RROR|XPECT|XCEPT|XIT)[A-Z]{4,}|ERR_[A-Z_]+)\b/;
/** Says what is wrong, where other complaints only say that something is. */
const NAMES_CAUSE =
  /cannot find|can't find|not found|no such|no module|not defined|denied|in use|unrecognized|unknown (?:command|option|flag)|missing script/i;
/** A program's refusal to start, to take its arguments or to do anything with them. Nothing that works prints it. */
const REFUSAL =
  /^(?:error: )?(?:unrecognized|unknown|unexpected|invalid) (?:sub)?(?:command|option|flag|argument)\b|^(?:\S*sh|\(eval\)):.*(?:no such file|permission denied|no matches found)|Missing script: |(?:Script|Command) (?:"\S+" )?not found|No module named |^(?:\w*Error|error): Cannot find (?:module|package) |^No (?:tests|test files) found|^(?:=+ )?no tests ran|^No projects matched/i;
const MISSING_COMMAND =
  /\S: command not found$|: command not found: \S+$|sh: \d+: \S+: not found$|is not recognized as (?:an internal|the name|a name)/;
/** Stack frames, quoted source, passing tests, warnings, lone words and rows of tables. */
const ASIDE =
  /^(?:at |File "|\d+ *[|│]|[|│✓✔]|>(?! (?:Could|Failed) )|ok |PASS\b|(?:npm )?warn|raise |throw |\$ |[a-z]+$|.*\t.*\t)/i;
/** What task runners and hooks print after any failure. */
const TRAILER =
  /^g?make(?:\[\d+\])?: \*\*\* \[|could not compile .* due to|ELIFECYCLE|complete log of this run|^(?:FAIL|FAILED)\s+\S+(?:\s+(?:[\d.]+s|\[\w+ failed\]))?$|\b(?:task|script|recipe|hook|command|process|run|target)\b(?: ["'`][^"'`]*["'`]| \S+)? (?:has )?(?:failed|exited)(?:$|[.!]$| \(| with (?:exit |error )?(?:code|status)| on line \d|: command +exited)|failed to run task|^Failed(?: tasks)?: *(?:\S+#\S+)?$|ERR_PNPM_RECURSIVE_\w+_FIRST_FAIL|^npm (?:error|ERR!) (?:command|path|workspace|location|code \d)|command finished with error|^error: failed to push some refs|\.{5}Failed$|: too many errors$/i;
/** What a host says of its own tools. */
const CHATTER =
  /<\/?tool_use_error>|Sibling tool call errored|^Cancelled: parallel tool call|String to replace not found|File has (?:not been read|been (?:unexpectedly )?modified)|^InputValidationError|doesn't want to (?:proceed|take)|^Permission (?:to use|for this) .*denied|^apply_patch verification failed|^Failed to edit, |^Command timed out after/i;
/** Closes the output of tests that passed. */
const PASSED =
  /^(?:--- PASS: |\(pass\) |[✓✔√] |ok\s|PASS\b|0 fail$|[#ℹ] fail 0$|test result: ok|OK$|(?:Tests:? +|=+ )?\d+ pass(?:ed|ing)\b(?!.*(?:fail|error)))|\sPASSED\b/;
const SPEAKS_OF_FAULT = /should|expect|want|got\b|must|mismatch/i;

/** Timestamps, and the names that Compose, BuildKit, pytest and parallel runners put before each line. */
const LOG_PREFIX =
  /^(?:(?:\[?\d{4}[-/]\d\d[-/]\d\d[T ][\d:.,+Z-]+\]?|\[(?!errno|rejected)[\w@/:. -]{1,30}\]|[a-z][\w.-]* +\||[\w@/.-]{1,60}[: ](?:test|lint|build|typecheck)[a-z:-]{0,20}:|#\d+ [\d.]+|E(?= {2})) +)+/i;

/** How linters name a rule. Its groups together are the name. */
const LINT_RULE = [
  /^\S+:\d+(?::\d+)?: (?:([\w-]+): )?.* \(((?!typecheck)[a-z][a-z\d-]+)\)$/,
  /^(?:\S+:\d+:\d+: |(?=\w+ \[\*\]))([A-Z]{1,4}\d{3,4})\b/,
  /^\d+:\d+ +(?:error|Error:|✖) +\S.* {2}([\w@/-]+)$/,
  /^\S+:\d+(?::\d+)? (?:error )?([A-Z]+\d+)\/[\w-]+/,
  /^\S+:\d+:\d+ (lint\/\w+\/\w+)/,
  /^\S+:\d+:\d+: [CWEF]: (?:\[\w+\] )?(\w+\/\w+):/,
  /^[×x] ([\w-]+\([\w/-]+\)): /,
];

/** Every linter's and compiler's line has one of these. Most prompts do not, and their hook compiles none of those patterns. */
const MAY_BE_DIAGNOSTIC = /[:\d]|ERROR|undefined reference/;

function linesOf(output: string): string[] {
  const half = MAX_OUTPUT / 2;
  const bounded = output.length > MAX_OUTPUT ? `${output.slice(0, half)}\n${output.slice(-half)}` : output;
  return stripVTControlCharacters(bounded)
    .split(/[\r\n]+/)
    .map((line) => shortened(messageIn(line.trim())).replace(LOG_PREFIX, ''))
    .filter((line) => line !== '' && !CHATTER.test(line));
}

/** An API's answer tells its error in one field. */
function messageIn(line: string): string {
  return (
    (/^\{.*"errors?"/.test(line) && /"message": ?"((?:\\.|[^"\\])*)"/.exec(line)?.[1]?.replace(/^/, 'error: ')) || line
  );
}

/** A rule's name stands at the end. */
function shortened(line: string): string {
  return line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE - 61)}…${line.slice(-60)}` : line;
}

export const isRefusal = ({ line, kind }: ErrorLine): boolean => kind === 'missing command' || REFUSAL.test(line);

function soundsFailed(line: string): boolean {
  return COMPLAINT.test(line) || ERROR_CODE.test(line) || REFUSAL.test(line);
}

function diagnostic(line: string): ErrorLine[] {
  if (MISSING_COMMAND.test(line)) return [{ line, kind: 'missing command' }];
  if (!MAY_BE_DIAGNOSTIC.test(line) || TRAILER.test(line)) return [];
  const named = LINT_RULE.map((pattern) => pattern.exec(line)).find(Boolean);
  if (named) return [{ line, kind: 'lint', rule: named.slice(1).filter(Boolean).join(' ') }];
  return COMPILER_ERROR.some((pattern) => pattern.test(line.replace(/^vet: /, ''))) ? [{ line, kind: 'build' }] : [];
}

const namesFailedTest = (line: string) => !/^\d+\) /.test(line) && FAILED_TEST.some((pattern) => pattern.test(line));
const endsTest = (line: string) => namesFailedTest(line) || PASSED.test(line) || line.startsWith('=== RUN');
const isComplaint = (line: string) => soundsFailed(line) && !ASIDE.test(line) && !TRAILER.test(line);
const namesCause = (line: string) => /^[^a-z]|\w(?:Error|Exception)\b|^panic/.test(line) && EXCEPTION.test(line);
const isCause = (line: string) =>
  namesCause(line) || [NAMES_CAUSE, ERROR_CODE, REFUSAL].some((sign) => sign.test(line));

function reasonAmong(lines: string[]): string | undefined {
  const end = lines.findIndex(endsTest);
  const own = lines.slice(0, end < 0 ? undefined : end).filter((line) => !ASIDE.test(line) && !TRAILER.test(line));
  const reasons = own.filter((line) => ASSERTION.test(line) || EXCEPTION.test(line));
  return reasons.find((line) => soundsFailed(line) || SPEAKS_OF_FAULT.test(line)) ?? reasons[0] ?? own.find(isCause);
}

/** Most runners give the reason after the test's name. Bun gives it before, as Go does when verbose. */
function failedTest(test: string, at: number, lines: string[]): ErrorLine[] {
  if (!namesFailedTest(test)) return [];
  const before = () => reasonAmong(lines.slice(Math.max(0, at - TEST_LINES), at).reverse());
  const after = () => reasonAmong(lines.slice(at + 1, at + TEST_LINES));
  const isVerbose = test.startsWith('--- ') && lines.some((line) => line.startsWith('=== RUN'));
  const line = test.startsWith('(fail)') ? before() : isVerbose ? (before() ?? after()) : after();
  return line ? [{ line, kind: 'test', test }] : [];
}

/** Where no tool's own format shows the error: the complaints that no passing test has printed. */
function complaints(lines: string[]): string[] {
  const all = lines
    .slice(lines.findLastIndex((line) => PASSED.test(line) && !/^[✓✔√]/.test(line)) + 1)
    .filter(isComplaint);
  const causes = all.filter(isCause);
  return causes.length > 0 ? causes : all;
}

/** In the order of the output. Either all have a `kind`, or none has. */
export function errorLines(output: string): ErrorLine[] {
  const lines = linesOf(output);
  const whole = lines.flatMap((line, at) => [...diagnostic(line), ...failedTest(line, at, lines)]);
  return whole.length > 0 ? whole : complaints(lines).map((line) => ({ line }));
}
