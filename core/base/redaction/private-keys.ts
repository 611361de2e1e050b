// An excerpt can cut a key at either end, and a log, a diff or a search puts text of its own before each line.

import { endOf, matchAt, matches, type Span } from './spans.ts';

const MARKER = /-{4,5} ?(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-Lines: \d+/g;
const BASE64 = '[A-Za-z0-9+/=]';
/** A whole line of the key after any prefix, or a shorter one after marks and line numbers alone. */
const NEXT_LINE = new RegExp(
  `(?:[\\s"'+,>#|→-]|\\\\[nr]|\\d{1,5}[\\t→:|]){1,40}(?:${BASE64}{16,}|(?:Proc-Type|DEK-Info|Version|Comment): [^\\n\\\\]{1,80})|(?:(?!-----).){0,20}(?:\\r?\\n(?:(?!-----).){0,160}?){1,4}?(?<!${BASE64})(?=${BASE64}{0,30}[A-Z])${BASE64}{40,}`,
  'y',
);
const ENDING = /(?:(?!-----)[\s\S]){0,400}-{5,6} ?END [A-Z0-9 ]{1,50}-----/y;
const LAST_LINE = new RegExp(`\\r?\\n.{0,160}?(?<!${BASE64})${BASE64}{4,}={1,2}(?!\\S)`, 'y');
const WHOLE_LINE = new RegExp(`(?<!${BASE64})${BASE64}{60,}`, 'g');
const MAX_KEY_LENGTH = 8000;

export function* findPrivateKeys(text: string): Generator<Span> {
  let covered = 0;
  for (const marker of matches(MARKER, text)) {
    if (marker.index < covered) continue;
    if (marker[1] === 'END') {
      const from = Math.max(covered, marker.index - MAX_KEY_LENGTH);
      let start = marker.index;
      for (const line of [...matches(WHOLE_LINE, text.slice(from, start))].reverse()) {
        if (start - from - endOf(line) > 300) break;
        start = from + line.index;
      }
      covered = endOf(marker);
      if (start < marker.index) yield [start, covered];
      continue;
    }
    let end = endOf(marker);
    for (let line = matchAt(NEXT_LINE, text, end); line; line = matchAt(NEXT_LINE, text, end)) end = endOf(line);
    if (end === endOf(marker)) continue;
    const rest = matchAt(ENDING, text, end) ?? matchAt(LAST_LINE, text, end);
    covered = rest ? endOf(rest) : end;
    yield [marker.index, covered];
  }
}
