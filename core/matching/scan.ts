import { stripAnsi } from './ansi.ts';
import { requiredLiterals } from './literals.ts';
import { compilePattern } from './pattern.ts';

/** Even `.*error.*` takes a second on 32 KB, so a pattern that repeats sees only this much of a line. */
const LINE_CHARACTERS = 4096;

export interface ScanOptions {
  /** How many of the first matching lines to return. Default 8. */
  keep?: number;
  /** Tests the text in one piece, however long, instead of line by line. */
  whole?: boolean;
}

export interface MatchedLine {
  /** Counts from 0 within the scanned text. */
  index: number;
  /** Without ANSI codes, and not redacted. */
  text: string;
  start: number;
  end: number;
}

export interface Matches {
  count: number;
  lines: MatchedLine[];
}

/** Can take for ever, so it is called only in the matcher's worker. */
export function scan(pattern: string, raw: string | Buffer, { keep = 8, whole = false }: ScanOptions): Matches {
  const expression = compilePattern(pattern);
  const found: Matches = { count: 0, lines: [] };
  const literals = requiredLiterals(expression);
  const text = stripAnsi(raw.toString());
  if (
    literals &&
    !new RegExp(literals.map((literal) => literal.replace(/\W/g, '\\$&')).join('|'), expression.flags).test(text)
  )
    return found;
  const repeats = /[*+{]/.test(pattern);

  function test(piece: string, index: number): boolean {
    const seen = repeats && !whole && piece.length > LINE_CHARACTERS ? piece.slice(0, LINE_CHARACTERS) : piece;
    if (!expression.test(seen)) return false;
    found.count++;
    const match = found.lines.length < keep && expression.exec(seen);
    if (match) found.lines.push({ index, text: seen, start: match.index, end: match.index + match[0].length });
    return true;
  }

  if (whole) {
    test(text, 0);
    return found;
  }
  const hasReturns = text.includes('\r');
  for (let start = 0, index = 0; start < text.length; index++) {
    const newline = text.indexOf('\n', start);
    const end = newline < 0 ? text.length : newline;
    const line = text.slice(start, end);
    // Each redraw of a progress line was a line on the screen.
    if (!hasReturns) test(line, index);
    else for (const piece of line.replace(/\r$/, '').split('\r')) if (test(piece, index)) break;
    start = end + 1;
  }
  return found;
}
