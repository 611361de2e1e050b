import { structuredPatch } from 'diff';
import { redact } from '../redaction/redact.ts';

const WORD = /"(?:[^"\\]|\\.)*"|'[^']*'|[^\s"',:=[\]{}]+/g;
const AFTER_KEY = /^(?: =|:(?:\s|$))/;

/** The header of one of Mio's TOML tables, a list's dash, and the time of an approval. */
const HARMLESS = /^(mcp_servers\.mio[\w.-]*|-|1\d{12})$/;

/** A changed line can hold other tools' settings too, as in a file that is written on one line. */
function maskValues(line: string, known: Set<string>): string {
  return line.replace(WORD, (word, offset: number) => {
    const after = line.slice(offset + word.length, offset + word.length + 2);
    const isKey = AFTER_KEY.test(after) || (word.startsWith('"') && after.startsWith(':'));
    return isKey || known.has(word) || HARMLESS.test(word) ? word : '…';
  });
}

/** Leaves out a last member that only gains or loses its comma. */
function withoutCommaChange(lines: string[]): string[] {
  const bare = (line = '') => line.slice(1).replace(/,(?=\s*(?:\/[/*].*)?$)/, '');
  const removed = lines.findIndex((line) => line.startsWith('-'));
  const added = lines.findIndex((line) => line.startsWith('+'));
  if (removed < 0 || added < 0 || bare(lines[removed]) !== bare(lines[added])) return lines;
  return lines.filter((_, index) => index !== removed && index !== added);
}

/**
 * A unified diff for people to read, without context lines. Given `ownText`, Mio's entries as they would stand in an
 * empty file, it hides every value that is not among them.
 */
export function safeDiff(
  path: string,
  before: string | undefined,
  after: string | undefined,
  ownText?: string,
): string {
  const known = ownText === undefined ? undefined : new Set(ownText.match(WORD));
  const show = (line: string) => line.charAt(0) + (known ? maskValues(line.slice(1), known) : redact(line.slice(1)));
  const lines = (text = '') => (text === '' || text.endsWith('\n') ? text : `${text}\n`).replaceAll('\r\n', '\n');
  const { hunks } = structuredPatch(path, path, lines(before), lines(after), '', '', { context: 0 });
  return [
    `--- ${before === undefined ? '/dev/null' : path}`,
    `+++ ${after === undefined ? '/dev/null' : path}`,
    ...hunks.flatMap((hunk) => {
      const shown = withoutCommaChange(hunk.lines).map(show);
      const skipped = (hunk.lines.length - shown.length) / 2;
      const range = (start: number, count: number) =>
        `${start + skipped - Number(count === skipped)},${count - skipped}`;
      const header = `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`;
      return shown.length > 0 ? [header, ...shown] : [];
    }),
  ].join('\n');
}
