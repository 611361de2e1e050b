import { stripVTControlCharacters, styleText } from 'node:util';
import stringWidth from 'string-width';
import type { Progress } from '../../base/operations/handlers.ts';
import { oneLine } from '../../base/system/text.ts';

export type Style = 'bold' | 'dim' | 'green' | 'yellow' | 'red' | 'cyan' | 'magenta' | 'blue';
export type Cell = string | number | null | undefined | { text: string; style: Style };

const GAP = '  ';
const NARROWEST_COLUMN = 12;

/** Text from transcripts and logs must not move the cursor or retitle the terminal. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, '');
}

function fit(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  let kept = '';
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    if (stringWidth(kept + segment) >= width) break;
    kept += segment;
  }
  return `${kept}…`;
}

/** Colour, aligned tables and progress on a terminal; plain, tab-separated text in a pipe. */
export class Terminal {
  readonly #out: NodeJS.WriteStream;
  readonly #err: NodeJS.WriteStream;
  #showsProgress = false;

  constructor(out: NodeJS.WriteStream, err: NodeJS.WriteStream) {
    this.#out = out;
    this.#err = err;
  }

  style(style: Style, text: string): string {
    return styleText(style, text, { stream: this.#out });
  }

  line(text: string): void {
    this.#clearProgress();
    this.#out.write(`${text}\n`);
  }

  /** For what is not the command's result. */
  note(text: string): void {
    this.#clearProgress();
    this.#err.write(`${text}\n`);
  }

  progress({ message, done, total }: Progress): void {
    if (!this.#err.isTTY) return;
    const share = total ? ` ${Math.floor((100 * (done ?? 0)) / total)}%` : '';
    this.#err.write(`\r\x1b[K${fit(plain(oneLine(message)) + share, (this.#err.columns || 80) - 1)}`);
    this.#showsProgress = true;
  }

  /** The last column gives way when the terminal is narrow, so put long text there. */
  table(headings: string[], rows: Cell[][]): string {
    const cells = [headings.map((text): Cell => ({ text, style: 'dim' })), ...rows].map((row) =>
      row.map((cell) => {
        const { text, style } =
          typeof cell === 'object' && cell ? cell : { text: String(cell ?? '-'), style: undefined };
        return { text: oneLine(plain(text)), style };
      }),
    );
    if (!this.#out.isTTY) return cells.map((row) => row.map(({ text }) => text).join('\t')).join('\n');
    const widths = headings
      .slice(0, -1)
      .map((_, column) => cells.reduce((widest, row) => Math.max(widest, stringWidth(row[column]?.text ?? '')), 0));
    const rest = widths.reduce((left, width) => left - width - GAP.length, this.#out.columns || 80);
    return cells
      .map((row) =>
        row
          .map(({ text, style }, column) => {
            const width = widths[column];
            const shown = width === undefined ? fit(text, Math.max(rest, NARROWEST_COLUMN)) : text;
            return (style ? this.style(style, shown) : shown) + ' '.repeat(width ? width - stringWidth(text) : 0);
          })
          .join(GAP),
      )
      .join('\n');
  }

  /** Labelled values, one a line. Absent values are left out. */
  fields(values: Record<string, string | number | null | undefined>): string {
    const shown = Object.entries(values).filter(([, value]) => value !== null && value !== undefined);
    const width = Math.max(0, ...shown.map(([label]) => label.length));
    return shown
      .map(([label, value]) => `${this.style('dim', label.padEnd(width))}${GAP}${plain(`${value}`)}`)
      .join('\n');
  }

  #clearProgress(): void {
    if (this.#showsProgress) this.#err.write('\r\x1b[K');
    this.#showsProgress = false;
  }
}

/** "5 min ago", or "in 2 h". */
export function relativeTime(iso: string, now: number): string {
  const seconds = (now - Date.parse(iso)) / 1000;
  const units = [
    ['d', 86_400],
    ['h', 3600],
    ['min', 60],
  ] as const;
  const [unit, size] = units.find(([, length]) => Math.abs(seconds) >= length) ?? ['s', 1];
  const amount = `${Math.floor(Math.abs(seconds) / size)} ${unit}`;
  return seconds < 0 ? `in ${amount}` : `${amount} ago`;
}
