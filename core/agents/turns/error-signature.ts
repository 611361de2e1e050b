import { hash } from 'node:crypto';
import { type ErrorLine, errorLines } from './error-lines.ts';

export interface Signed extends ErrorLine {
  /** A hash that is the same when the error recurs. */
  signature: string;
}

const MAX_SIGNATURES = 12;

/** Words that any failure prints. A line needs others to tell one error from the next. */
const BOILERPLATE = new Set(
  `a aborting above an and assertion assertionerror at be build can check code command compilation compile complete could
  details due duration elifecycle equal err error errors exception exit exited expected fail failed failing failure
  failures false fatal file files finished for found in is it lifecycle log make ms n non not npm of out passed path pnpm
  previous problem problems process result returned run s script see skipped status strictly suite suites test tests the
  this to total true values warning warnings with yarn zero`.split(/\s+/),
);

/** Many tests fail with the same comparison, so it tells only together with the test's name. */
const COMPARES = /\b(?:expect\w*|assert\w*|want|got|equal)\b/i;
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
      .replace(/^(?:(?:\S*\/)?(?:ba|z|da)?sh|\(eval\)): ?(?:(?:line )?\d+: )?/, '')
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

const wordsOf = (text: string): string[] => text.match(/[\w\u0080-\uffff]+/g) ?? [];

/** In lower case, without those that any failure prints. */
export function tellingWords(text: string): string[] {
  return wordsOf(text.toLowerCase()).filter((word) => !BOILERPLATE.has(word) && /[a-z\u2e80-\uffff]/.test(word));
}

/** What is the same each time that the error occurs. Undefined if that is too little to know it by. */
function essence({ line, rule, test, kind }: ErrorLine): string | undefined {
  if (rule) return `rule ${rule}`;
  const general = generalise(line);
  const isVague = tellingWords(general).length === 0 && kind !== 'missing command';
  if (test && (isVague || COMPARES.test(line))) return `${generalise(test)} ${general}`;
  return isVague ? undefined : general;
}

/** Here the name is the error: no cure for one file or module helps with another. */
const ABOUT_ONE_THING = /no such|cannot find|no module|not found|denied|\w(?:Error|Exception)\b/i;

/** A signature of the message alone, without the names that it quotes. For errors in how a command was called. */
export function shapeOf(errors: Signed[]): string | undefined {
  const last = errors.at(-1);
  if (!last || last.kind || ABOUT_ONE_THING.test(last.line)) return undefined;
  const message = last.line.replace(/^\w+: | \(\w+\)$/g, '');
  const unnamed = message.replace(/(?<!\w)(['"`])\S+\1/g, '');
  const words = tellingWords(generalise(unnamed));
  return unnamed !== message && words.length >= 3 ? hash('sha256', `shape ${words}`).slice(0, 16) : undefined;
}

/** The errors in a command's output. `clean` is applied to each line before it is signed. */
export function errorSignatures(output: string, clean = (line: string) => line): Signed[] {
  const found = new Map<string, Signed>();
  for (const raw of errorLines(output)) {
    const error = { ...raw, line: clean(raw.line) };
    const words = wordsOf(essence(error) ?? '').join(' ');
    const signature = hash('sha256', words).slice(0, 16);
    if (words && !found.has(signature)) found.set(signature, { ...error, signature });
  }
  const errors = [...found.values()];
  // Compilers put the cause first, and interpreters last.
  errors.splice(MAX_SIGNATURES / 2, Math.max(0, errors.length - MAX_SIGNATURES));
  return errors;
}
