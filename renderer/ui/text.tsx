import { lazy, type ReactNode, Suspense } from 'react';
import { desktop } from '../data/bridge.ts';
import { attempt } from './toast.tsx';
import './text.css';

/** Parsing more than this would hold up the page. */
const MAX_MARKDOWN_LENGTH = 30_000;

const Markdown = lazy(() => import('./markdown.tsx'));

export type Range = readonly [start: number, end: number];

/** Marks ranges, which are in order and do not overlap. */
export function Marked({ text, ranges }: { text: string; ranges: readonly Range[] }): ReactNode {
  const parts = ranges.flatMap(([start, end], index) => [
    text.slice(ranges[index - 1]?.[1] ?? 0, start),
    <mark key={start}>{text.slice(start, end)}</mark>,
  ]);
  return [...parts, text.slice(ranges.at(-1)?.[1] ?? 0)];
}

/** Only web addresses become links, and they open in the user's browser. */
export function WebLink({ href = '', children }: { href?: string | undefined; children?: ReactNode }): ReactNode {
  if (!/^https?:\/\//i.test(href)) return <span>{children}</span>;
  return (
    <a
      className="link"
      href={href}
      title={href}
      target="_blank"
      rel="noreferrer"
      onClick={(event) => {
        if (!desktop) return;
        event.preventDefault();
        void attempt(() => desktop?.openLink(href));
      }}
    >
      {children}
    </a>
  );
}

/** Markdown from a note or an agent. HTML in it is shown as text, and images are never loaded. */
export function Prose({ text }: { text: string }): ReactNode {
  const plain = <p>{text}</p>;
  return (
    <div className="prose">
      {text.length > MAX_MARKDOWN_LENGTH ? (
        plain
      ) : (
        <Suspense fallback={plain}>
          <Markdown text={text} link={WebLink} />
        </Suspense>
      )}
    </div>
  );
}
