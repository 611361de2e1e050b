import type { ReactNode } from 'react';
import { useQuery } from '../../data/query.ts';
import { CardRow } from '../../ui/layout.tsx';
import { ProgressBar } from '../../ui/status.tsx';
import { t } from './words.ts';

export function Progress(): ReactNode {
  const {
    progress,
    waiting,
    hosts = [],
  } = useQuery('observer.status', {}, ['observer', 'turns', 'settings']).data ?? {};
  const total = (what: 'turns' | 'transcripts') => hosts.reduce((sum, host) => sum + host[what], 0);
  // There is no progress either before the reading has begun.
  const hasRead = total('transcripts') > 0;
  if (waiting !== false) return <CardRow title={t.unread} />;
  return (
    <CardRow title={t.read(total('turns'), total('transcripts'))}>
      {progress ? (
        <ProgressBar label={t.reading} share={progress.done / (progress.total || 1)} />
      ) : (
        hasRead && t.upToDate
      )}
    </CardRow>
  );
}
