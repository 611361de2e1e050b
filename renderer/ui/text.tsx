import { lazy, type ReactNode, Suspense, useState } from 'react';
import { desktop } from '../data/bridge.ts';
import { common } from '../language/common.ts';
import { Guard } from './guard.tsx';
import { attempt } from './toast.tsx';
import './text.css';

/** Markdown's parser is quadratic on some nestings, so text beyond these limits is shown plain. */
const MAX_MARKDOWN_LENGTH = 30_000;
const MAX_MARKDOWN_SIGNS = 2000;
const FOLD_LENGTH = 700;
const FOLD_LINES = 10;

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

/** Shows only the start of `children` until asked, if `text` is long. */
export function Folded({ text, children }: { text: string; children: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  if (text.length <= FOLD_LENGTH && text.split('\n').length <= FOLD_LINES) return children;
  return (
    <div>
      <div className={open ? undefined : 'folded'}>{children}</div>
      <button type="button" className="link small" aria-expanded={open} onClick={() => setOpen(!open)}>
        {open ? common.showLess : common.showMore}
      </button>
    </div>
  );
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
  const heavy = text.length > MAX_MARKDOWN_LENGTH || text.split(/[-+*_[\]<>|~`]/).length > MAX_MARKDOWN_SIGNS;
  return (
    <div className="prose">
      {heavy ? (
        plain
      ) : (
        <Guard key={text} fallback={() => plain}>
          <Suspense fallback={plain}>
            <Markdown text={text} link={WebLink} />
          </Suspense>
        </Guard>
      )}
    </div>
  );
}
