import type { ReactNode } from 'react';
import { Folded } from './text.tsx';

const TONES: Record<string, string> = { '+': 'good', '-': 'bad', '@': 'plain' };

/** A unified diff of one file, from its first hunk on. */
export function Diff({ title, patch, badge }: { title: string; patch: string; badge?: ReactNode }): ReactNode {
  const lines = patch.trimEnd().split('\n');
  const hunks = lines.slice(
    Math.max(
      0,
      lines.findIndex((line) => line.startsWith('@@')),
    ),
  );
  return (
    <figure className="diff">
      <figcaption className="row">
        <span className="mono grow verbatim">{title}</span>
        {badge}
      </figcaption>
      <Folded text={patch}>
        <pre>
          {hunks.map((line, number) => (
            <div key={number} className="verbatim" data-tone={TONES[line.charAt(0)]}>
              {line}
            </div>
          ))}
        </pre>
      </Folded>
    </figure>
  );
}
