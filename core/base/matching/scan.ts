import { stripAnsi } from './ansi.ts';
import { requiredLiterals } from './literals.ts';
import { compilePattern } from './pattern.ts';

/** Even `.*error.*` takes a second on 32 KB, so a pattern that repeats sees a long line in overlapping pieces. */
const PIECE = 4000;
const OVERLAP = 500;

export interface ScanOptions {
  /** How many of the first matching lines to return. Default 8. */
  keep?: number;
  /** Tests the text in one piece, however long, instead of line by line. */
  whole?: boolean;
}

interface Range {
  start: number;
  end: number;
}

export interface MatchedLine extends Range {
  /** Counts from 0 within the scanned text. */
  index: number;
  /** Without ANSI codes, and not redacted. */
  text: string;
}

export interface Matches {
  count: number;
  lines: MatchedLine[];
}

/** Each cut gets a letter, which keeps `^`, `$` and `\b` from matching there. */
function searchInPieces(line: string, search: (piece: string) => RegExpExecArray | null): Range | undefined {
  for (let at = 0; at + OVERLAP < line.length; at += PIECE - OVERLAP) {
    const [before, after] = [at > 0 ? 'x' : '', at + PIECE < line.length ? 'x' : ''];
    const range = rangeOf(search(before + line.slice(at, at + PIECE) + after), at - before.length);
    if (range) return range;
  }
  return undefined;
}

function rangeOf(match: RegExpExecArray | null, offset = 0): Range | undefined {
  return match ? { start: offset + match.index, end: offset + match.index + match[0].length } : undefined;
}

/** Can take for ever, so it is called only in the matcher's worker. */
export function scan(pattern: string, raw: string | Buffer, { keep = 8, whole = false }: ScanOptions): Matches {
  const expression = compilePattern(pattern);
  const found: Matches = { count: 0, lines: [] };
  const literals = requiredLiterals(expression)?.map((literal) => literal.replace(/\W/g, '\\$&'));
  const required = new RegExp(literals?.join('|') ?? '', expression.flags);
  const text = stripAnsi(raw.toString());
  if (!required.test(text)) return found;
  const longest = whole || !/[*+{]/.test(pattern) ? Number.POSITIVE_INFINITY : PIECE;
  const searchPiece = (piece: string) => (required.test(piece) ? expression.exec(piece) : null);

  function test(line: string, index: number): boolean {
    const range = line.length > longest ? searchInPieces(line, searchPiece) : rangeOf(expression.exec(line));
    if (!range) return false;
    found.count++;
    if (found.lines.length < keep) found.lines.push({ index, text: line, ...range });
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
