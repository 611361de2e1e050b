import type { ReactNode } from 'react';

/** A strip of headline numbers. One that is still loading keeps its place. */
export function Figures({ figures }: { figures: [label: string, value: string | undefined][] }): ReactNode {
  return (
    <dl className="figures">
      {figures.map(([label, value]) => (
        <div key={label}>
          <dt className="truncate">{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
