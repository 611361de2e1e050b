import { hash } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import type { CommandStep } from '../../contract/turns.ts';

const LONGEST_LINE = 400;
const MAX_OUTPUT = 64_000;
const MAX_SIGNATURES = 12;

const COMPLAINT =
  /error|exception|fatal|panic|fail|cannot|can't|could not|couldn't|unable|not found|no such|not defined|undefined|denied|refused|missing|invalid|unknown|unexpected|unresolved|timed out|in use|not recognized|does not|violat|no module|no rule|no space|not permitted|not allowed|not used|unsupported|incompatible|already exists|conflict|rejected|segmentation|out of memory|exceeded|must use|requires|错误|失败|找不到|无法/i;
const ERROR_CODE = /\b(?:E[A-Z]{4,}|ERR_[A-Z_]+)\b/;
/** Stack frames, quoted source, passing tests and warnings. */
const ASIDE = /^(?:at |File "|\d+ *[|│]|[|│✓✔]|>(?! (?:Could|Failed) )|ok |PASS\b|(?:npm )?warn|raise |throw )/i;
/** What tools print after any failure. */
const CLOSING_REMARK =
  /^make(?:\[\d+\])?: \*\*\* \[|could not compile .* due to|ELIFECYCLE|complete log of this run|^(?:FAIL|FAILED) +\S+$/;
/** Words that any failure prints. A line needs others to tell one error from the next. */
const BOILERPLATE = new Set(
  `a aborting above an and assertion assertionerror at be build can check code command compilation compile complete could
  details due duration elifecycle equal err error errors exception exit exited expected fail failed failing failure
  failures false fatal file files finished for found in is it lifecycle log make ms n non not npm of out passed path pnpm
  previous problem problems process result returned run s script see skipped status strictly suite suites test tests the
  this to total true values warning warnings with yarn zero`.split(/\s+/),
);

/** Timestamps, and the names that Compose, BuildKit, pytest and parallel runners put before each line. */
const LOG_PREFIX =
  /^(?:(?:\[?\d{4}[-/]\d\d[-/]\d\d[T ][\d:.,+Z-]+\]?|\[(?!errno|rejected)[\w@/:. -]{1,30}\]|[a-z][\w.-]* +\||#\d+ [\d.]+|E(?= {2})) +)+/i;
const PATH = /(?<![\w@./\\~-])(?:(?:[A-Za-z]:|\.{1,2}|~)?[\\/][^\s'"`:,()]+|(?:[\w@.-]+[\\/])+[\w.-]+\.\w+)/g;
/** These numbers are the error: which answer came, or which service is down. Higher ports are random. */
const TELLING_NUMBER =
  /(?<=\b(?:status(?: code)?|http(?:\/[\d.]+)?|returned error):? |ECONNREFUSED \S*:|server .* port )[12]?\d{3,4}\b/gi;

/** Takes out what differs between two occurrences of one error. Codes such as TS2345 stay. */
function generalise(line: string): string {
  return (
    line
      // Whatever leads up to an exception's name is a logger's or a user's.
      .replace(/^.*?(?=\b(?:[A-Z]\w*)?(?:Error|Exception)(?: \[\w+\])?: \S+ \S)/, '')
      // Each shell has its own wording.
      .replace(/^(?:\S*\/)?(?:ba|z|da)?sh: ?(?:(?:line )?\d+: )?/, '')
      .replace(/^command not found: (\S+)$|^(\S+): not found$/, '$1$2: command not found')
      .replace(TELLING_NUMBER, (number) => `N${number}`)
      // A file's own name tells which is missing. With a line number it only says where the error struck.
      .replace(PATH, (path) => path.replace(/^.*[\\/](?=.)/, ''))
      .replace(/(?<![\w.-])[\w.-]+\.[a-z]{1,5}(?=[:(]\d)/g, 'path')
      .replace(/\b(?:0x[\da-f]+|(?=[a-f-]{0,40}\d)[\da-f-]{7,})\b/gi, 'n')
      .replace(/(?<![A-Z\d])\d+(?:[.:,]\d+)*(?:m?s\b)?/g, 'n')
      .toLowerCase()
  );
}

export function soundsFailed(output: string): boolean {
  return COMPLAINT.test(output) || ERROR_CODE.test(output);
}

/** The lines of a command's output that say what went wrong, each with a hash that is the same when it recurs. */
export function errorSignatures(output: string): { line: string; signature: string }[] {
  const half = MAX_OUTPUT / 2;
  const bounded = output.length > MAX_OUTPUT ? `${output.slice(0, half)}\n${output.slice(-half)}` : output;
  const found = new Map<string, string>();
  for (const whole of stripVTControlCharacters(bounded).split(/[\r\n]+/)) {
    const line = whole.trim().slice(0, LONGEST_LINE).replace(LOG_PREFIX, '');
    if (ASIDE.test(line) || CLOSING_REMARK.test(line) || !soundsFailed(line)) continue;
    const general = generalise(line);
    const words = general.match(/[\w\u0080-\uffff]+/g) ?? [];
    const telling = words.filter((word) => !BOILERPLATE.has(word) && /[a-z\u2e80-\uffff]/.test(word));
    if (telling.length === 0 && !general.includes('command not found')) continue;
    const signature = hash('sha256', words.join(' ')).slice(0, 16);
    if (!found.has(signature)) found.set(signature, line);
  }
  const lines = [...found].map(([signature, line]) => ({ line, signature }));
  // Compilers put the cause first, and interpreters last.
  lines.splice(MAX_SIGNATURES / 2, Math.max(0, lines.length - MAX_SIGNATURES));
  return lines;
}

/** The same for two runs of one command, from whichever folder. A pipe stays, since it can hide a failure. */
export function commandKey(command: string): string {
  return command
    .slice(0, 2000)
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^(?:cd \S+ ?(?:&&|;) ?)+/, '')
    .replace(/ ?\| ?(head|tail)\b[^|;&]*$/, ' | $1')
    .replace(/ 2>(?:&1|\/dev\/null)/g, '');
}

/** A command's key without the ending that hides its exit code. */
export function unmasked(key: string): string {
  return key.replace(/ ?(?:\| ?(?:head|tail|e?grep|tee)\b|\|\| ?true$|; ?echo\b)[^&]*$/, '');
}

/** Undefined where the transcript does not show how it ended. */
export function hasPassed({ exitCode, verdict }: CommandStep): boolean | undefined {
  if (verdict) return verdict === 'passed';
  return exitCode === null ? undefined : exitCode === 0;
}
