import { type ComponentType, memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { remarkAsTyped } from './as-typed.ts';

type Link = ComponentType<{ href?: string | undefined; children?: ReactNode }>;

const heading: Components['h1'] = ({ children }) => <p className="prose-heading">{children}</p>;

/** The page owns the outline and the controls, so quoted text adds no heading or checkbox to them. */
const INERT: Components = {
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, heading])),
  img: ({ alt, src }) => `![${alt ?? ''}](${src ?? ''})`,
  input: ({ checked }) => (checked ? '☑' : '☐'),
};

function Markdown({ text, link }: { text: string; link: Link }): ReactNode {
  return (
    <ReactMarkdown
      remarkPlugins={[[remarkGfm, { singleTilde: false }], remarkAsTyped]}
      components={{ ...INERT, a: link }}
    >
      {text}
    </ReactMarkdown>
  );
}

export default memo(Markdown);
