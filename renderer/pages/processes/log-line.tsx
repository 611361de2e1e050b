import Anser from 'anser';
import { type CSSProperties, memo, type ReactNode } from 'react';
import type { LogLine } from '../../../core/contract/jobs.ts';
import { Marked, type Range } from '../../ui/text.tsx';
import { t } from './words.ts';

function occurrences(text: string, search: string): Range[] {
  if (!search) return [];
  const pattern = new RegExp(
    search.replace(/[^\p{L}\p{N}]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`),
    'giu',
  );
  return [...text.matchAll(pattern)].map(({ index, 0: found }) => [index, index + found.length]);
}

/** The stylesheet shifts each colour's lightness until it reads well on the theme's background. */
function Coloured({ text, search }: { text: string; search: string }): ReactNode {
  const parts = Anser.ansiToJson(text, { remove_empty: true });
  const ranges = occurrences(parts.map(({ content }) => content).join(''), search);
  let offset = 0;
  return parts.map(({ content, fg, bg, decorations }) => {
    const start = offset;
    offset += content.length;
    const own = ranges
      .filter(([from, to]) => to > start && from < offset)
      .map(([from, to]): Range => [Math.max(0, from - start), to - start]);
    const style = { '--ink': fg && `rgb(${fg})`, '--paper': bg && `rgb(${bg})` } as CSSProperties;
    const classes = [fg && 'ink', bg && 'paper', ...decorations].filter(Boolean).map((name) => `ansi-${name}`);
    return (
      <span key={start} className={classes.join(' ')} style={style}>
        <Marked text={content} ranges={own} />
      </span>
    );
  });
}

interface LineProps {
  line: LogLine;
  search: string;
  opened?: boolean;
  /** Makes the line a button. */
  onOpen?: ((line: number) => void) | undefined;
}

export const Line = memo(({ line, search, opened, onOpen }: LineProps): ReactNode => {
  const shared = { className: 'log-line', 'data-line': line.n || undefined, 'data-matched': line.matched };
  const text = (
    <span className="verbatim">
      <Coloured text={line.text} search={search} />
    </span>
  );
  return onOpen ? (
    <button type="button" {...shared} title={t.inContext} onClick={() => onOpen(line.n)}>
      {text}
    </button>
  ) : (
    <div {...shared} aria-current={opened || undefined}>
      {text}
    </div>
  );
});

export function plainText(lines: LogLine[]): string {
  return lines.map(({ text }) => Anser.ansiToText(text)).join('\n');
}
