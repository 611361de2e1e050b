// Picks from a failed run's output what someone needs first: what failed, where and why, and then the totals.

import { ASSERTION, COMPILER_ERROR, EXCEPTION, FAILED_TEST } from '../../../base/failures/patterns.ts';

const COMPARISON = /^[-+] \S|^(?:expected|received|actual|got|left|right)\b.*:|\S [!=]==? \S/i;
const DIFF_LEGEND = /^[-+] (?:expected|received|actual)\b(?!:)/i;
const QUOTED_SOURCE = /^(?:> *)?\d* *[|│]|^>? +\S.*;$/;
const PLACE = /[\w-]\.[a-z]{1,6}(?::|\(|", line |:line )\d+/i;
const LIBRARY = /node_modules|node:|site-packages|\/rustc\/|\/lib\/python|at (?:org\.junit|java\.base)/;
const TOTALS =
  /^(?:[#ℹ] (?:pass|fail) \d|Test(?:s| Files| Suites):? +\d|Tests run: |test result: |Found \d+ error|FAILED \(|Failed! |Ran \d+ test)|^(?:=+ |✖ )?[1-9]\d* (?:failed|passed|failing|passing|fail$|pass$|errors?|problems?|examples?|tests?)\b|could not compile .* due to/;

const FILLER = /^(?:at |Node\.js v\d|[\p{P}\p{S} ]+$)/u;

/** Runners of several tasks put the task's name before each line. */
const TASK_PREFIX = /^(?:[\w@/.-]+:[\w-]+: |[\w.-]+ +\| |#\d+ [\d.]+ )(?<!:\d+: )/;

const BLOCK_LINES = 60;
const LAST_LINES = 60;
const EXAMINED_CHARACTERS = 400;

interface Line {
  text: string;
  /** What the patterns see. */
  bare: string;
}

const fitsAny = (patterns: RegExp[]) => (line: Line) => patterns.some((pattern) => pattern.test(line.bare));
const isFailedTest = fitsAny(FAILED_TEST);
const isReason = fitsAny([ASSERTION, EXCEPTION]);
const isOwnPlace = ({ bare }: Line) => PLACE.test(bare) && !LIBRARY.test(bare);
const isComparison = ({ bare }: Line) => COMPARISON.test(bare) && !DIFF_LEGEND.test(bare) && !QUOTED_SOURCE.test(bare);

/** The test's name, its place, its assertion and the values compared. Empty where the name is only listed. */
function describeTest(lines: Line[], at: number): Line[] {
  const following = lines.slice(at + 1, at + BLOCK_LINES);
  const next = following.findIndex(isFailedTest);
  const block = next < 0 ? following : following.slice(0, next);
  const start = block.findIndex(isReason);
  if (start < 0) return [];
  // TAP and Rust give the message on the line after.
  const reason = /\|-$|panicked at .*:$/.test(block[start]?.bare ?? '') ? start + 1 : start;
  // Mocha gives the suite after the number, and the test under it.
  const name = /^\d+\) /.test(lines[at]?.bare ?? '') && block.slice(0, start).find(({ bare }) => bare.endsWith(':'));
  const values = block.slice(reason + 1, reason + 10).filter(isComparison);
  const chosen = new Set([name, block.find(isOwnPlace), block[reason], ...values.slice(0, 2)]);
  return [...lines.slice(at, at + 1), ...block.filter((line) => chosen.has(line))];
}

function failedTest(lines: Line[]): Line[] | undefined {
  const names = lines.flatMap((line, at) => (isFailedTest(line) ? [at] : []));
  for (const at of names) {
    const described = describeTest(lines, at);
    if (described.length > 0) return described;
  }
  // Without an assertion, only totals prove that these are tests and no numbered list.
  const listed = lines.filter((line) => isFailedTest(line) && !/^\d/.test(line.bare));
  return listed.length > 0 && lines.some(({ bare }) => TOTALS.test(bare)) ? listed.slice(0, 3) : undefined;
}

function compilerError(lines: Line[]): Line[] | undefined {
  const isError = fitsAny(COMPILER_ERROR);
  // rustc gives some errors no code, and their place on the next line.
  const at = lines.findIndex(
    (line, index) => isError(line) || (line.bare.startsWith('error: ') && lines[index + 1]?.bare.startsWith('--> ')),
  );
  const error = lines[at];
  if (!error) return undefined;
  if (isOwnPlace(error)) return [error];
  // ESLint names the file once, above its problems.
  const file = /^\d/.test(error.bare) && lines.slice(0, at).findLast(({ bare }) => !/^\d+:\d+ /.test(bare));
  const place = file || lines.slice(Math.max(0, at - 1), at + 3).findLast(isOwnPlace);
  return place ? [error, place] : [error];
}

/** Only one near the end, since a server survives many. */
function crash(lines: Line[]): Line[] | undefined {
  const last = lines.slice(-LAST_LINES);
  const at = last.findLastIndex(({ bare }) => EXCEPTION.test(bare));
  const error = last[at];
  if (!error) return undefined;
  const place = last.slice(at).find(isOwnPlace) ?? last.slice(Math.max(0, at - 6), at).findLast(isOwnPlace);
  return place ? [error, place] : [error];
}

/** At most `room` lines, or undefined when the output names no cause that is known here. */
export function failureLines(output: string[], room: number): string[] | undefined {
  const lines = output
    .map((text) => ({ text: text.trim(), bare: text.slice(0, EXAMINED_CHARACTERS).replace(TASK_PREFIX, '').trim() }))
    .filter(({ bare }) => bare !== '');
  const found = failedTest(lines) ?? compilerError(lines) ?? crash(lines);
  if (!found) return undefined;
  const rest = lines.slice(-LAST_LINES).filter((line) => !found.includes(line) && !FILLER.test(line.bare));
  const totals = rest.filter(({ bare }) => TOTALS.test(bare)).slice(-2);
  const closing = totals.length > 0 ? totals : rest.slice(-2);
  const cause = found.slice(0, room - closing.length);
  return [...cause, ...closing].map(({ text }) => text);
}
