export const MARK = '[redacted]';

/** Where a secret lies in a text. */
export type Span = readonly [start: number, end: number];

/** Every repetition in a finder's patterns is bounded or cannot restart inside itself, so that time stays linear. */
export type Finder = (text: string) => Iterable<Span>;

/** Unlike `matchAll`, this does not copy the pattern, which costs more than searching a short text. */
export function* matches(pattern: RegExp, text: string): Generator<RegExpExecArray> {
  for (let at = 0; ; ) {
    pattern.lastIndex = at;
    const found = pattern.exec(text);
    if (!found) return;
    at = endOf(found);
    yield found;
  }
}

/** For a sticky pattern. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export const endOf = (found: RegExpExecArray): number => found.index + found[0].length;

/** What stands before `at` on its line, or the last `limit` units of that. */
export function lineBefore(text: string, at: number, limit = 200): string {
  const before = text.slice(Math.max(0, at - limit), at);
  return before.slice(before.lastIndexOf('\n') + 1);
}

export function anyOf(patterns: RegExp[]): string {
  return `(?:${patterns.map(({ source }) => source).join('|')})`;
}

/** Spans that overlap become one mark. */
export function withMarks(text: string, spans: Span[]): string {
  let result = '';
  let copied = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (start >= copied) result += text.slice(copied, start) + MARK;
    copied = Math.max(copied, end);
  }
  return result + text.slice(copied);
}
