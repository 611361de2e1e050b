import { stripVTControlCharacters } from 'node:util';
import { redact } from '../../base/redaction/redact.ts';
import { clip, hasLetter, oneLine } from '../../base/system/text.ts';
import { errorSignatures } from './error-signature.ts';
import { withoutOwnText } from './markup.ts';

/** Redaction sees this much beyond a cut, so that it knows a secret that straddles the cut. */
const MARGIN = 24_000;
const ERROR_HEAD = 900;
const ERROR_MIDDLE = 1500;
const ERROR_TAIL = 600;
const TITLE_LENGTH = 80;
const TROUBLE = /error|fail|exception|panic|fatal|traceback|✗|✕|×/i;

/** The start of a text, fit to store. */
export function storedText(text: string, limit: number): string {
  const own = withoutOwnText(text).trim();
  if (own.length <= limit + MARGIN) return clip(redact(own), limit).toWellFormed();
  // Redaction shortens the text, which could pull what the first cut left of a secret into view.
  return clip(`${redact(own.slice(0, limit + MARGIN)).slice(0, -500)}…`, limit).toWellFormed();
}

/** Both ends of a text, fit to store: a request often follows what was pasted, and a report ends on its verdict. */
export function storedEnds(text: string, limit: number): string {
  const own = withoutOwnText(text).trim();
  const isCut = own.length > limit + 2 * MARGIN;
  const tail = Math.floor(limit / 3);
  const start = isCut ? redact(own.slice(0, limit + MARGIN)).slice(0, -500) : redact(own);
  if (!isCut && start.length <= limit) return start.toWellFormed();
  const end = isCut ? redact(own.slice(-tail - MARGIN)).slice(500) : start;
  return `${start.slice(0, limit - tail - 3)}\n…\n${end.slice(-tail)}`.toWellFormed();
}

/** From a failure's output: the first error, the telling lines of the others, and the last lines, where tools sum up. */
export function errorExcerpt(output: string): string {
  const own = withoutOwnText(output);
  const ends = own.length > 2 * MARGIN ? [own.slice(0, MARGIN), own.slice(-MARGIN)] : [own];
  const [start = '', end] = ends.map((part) => redact(part.includes('\x1b') ? stripVTControlCharacters(part) : part));
  const whole = (end === undefined ? start : `${start.slice(0, -500)}\n${end.slice(500)}`).trim();
  if (whole.length <= ERROR_HEAD + ERROR_TAIL) return whole.toWellFormed();
  const telling = errorSignatures(whole).map(({ test, line }) => (test ? [test, line] : [line]));
  const places = telling[0]?.map((line) => whole.indexOf(line)).filter((place) => place >= 0) ?? [];
  const trouble = places.length > 0 ? Math.min(...places) : Math.max(whole.search(TROUBLE), 0);
  const from = Math.max(whole.lastIndexOf('\n', trouble) + 1, trouble - 200);
  if (whole.length - from <= ERROR_HEAD + ERROR_TAIL) return whole.slice(-ERROR_HEAD - ERROR_TAIL).toWellFormed();
  const [head, tail] = [whole.slice(from, from + ERROR_HEAD), whole.slice(-ERROR_TAIL)];
  const isIn = (part: string, lines: string[]) => lines.every((line) => part.includes(line));
  const between = telling.filter((lines) => !isIn(head, lines) && !isIn(tail, lines)).flat();
  return [head, ...(between.length > 0 ? [clip(between.join('\n'), ERROR_MIDDLE)] : []), tail]
    .join('\n…\n')
    .toWellFormed();
}

/** "Implement the following plan:" says less than the heading after it. */
const LEAD_IN = /^[^\n]{0,60}\bplan[:：]\s*\n(?=\s*#)/i;
const PLAN_LABEL = /^(#+ +)(?:implementation )?plan *[:—–-] *(?=\S)/gim;
const EMPTY_HEADING = /^#+ +(?:(?:implementation )?plan|context|summary|overview|goal|problem|background):?\s*$/gim;

/** The first sentence that says something, without Markdown's line marks. */
export function titleOf(text: string): string {
  const lines = text
    .slice(0, 2000)
    .replace(LEAD_IN, '')
    .replace(PLAN_LABEL, '$1')
    .replace(EMPTY_HEADING, '')
    .replace(/```.*?(?:```|$)/gs, '\n')
    .split('\n');
  const line = lines.find((candidate) => hasLetter(candidate) && !/^\s*<[^<>]*>\s*$/.test(candidate));
  const words = oneLine(line ?? text.slice(0, 2000)).replace(/^(?:[#>*-]+ )+/, '');
  if (words.length <= TITLE_LENGTH) return words;
  const head = words.slice(0, TITLE_LENGTH);
  const sentence = /^.{20,}?(?:[.!?](?= )|[。！？])/.exec(head)?.[0];
  const space = head.lastIndexOf(' ');
  return sentence ?? (space > TITLE_LENGTH / 2 ? `${head.slice(0, space)}…` : clip(words, TITLE_LENGTH));
}
