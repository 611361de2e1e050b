import type { ReactNode } from 'react';
import { hostLabel } from '../../../core/contract/host-names.ts';
import type { Evidence } from '../../../core/contract/learning.ts';
import { hrefOf } from '../../data/route.ts';
import { CardRow, CardSection } from '../../ui/layout.tsx';
import { Meta, Time } from '../../ui/status.tsx';
import { t } from './learned-words.ts';

export function EvidenceSection({ evidence, title = t.youSaid }: { evidence: Evidence[]; title?: string }): ReactNode {
  const rows = evidence
    .toReversed()
    .map(({ quote, turnId, host, timestamp }) => (
      <CardRow
        key={turnId + quote}
        title={<q className="evidence-quote">{quote}</q>}
        href={hrefOf('memory', turnId)}
        hint={<Meta parts={[hostLabel(host), <Time key="at" at={timestamp} />]} />}
      />
    ));
  return <CardSection title={title} rows={rows} />;
}
