import type { ReactNode } from 'react';
import { call } from '../../data/bridge.ts';
import { useScope } from '../../data/projects.ts';
import { useQuery } from '../../data/query.ts';
import { Button } from '../../ui/button.tsx';
import { Notice } from '../../ui/status.tsx';
import { toast, toastFailure } from '../../ui/toast.tsx';
import { t } from './words.ts';

/** Offers to start again what a reboot ended. Resolving a job's episode takes it off the offer. */
export function LostJobs(): ReactNode {
  const scope = useScope();
  const lost = useQuery('jobs.lost', scope, ['jobs', 'events']).data?.jobs ?? [];
  if (lost.length === 0) return null;

  async function bringBack(): Promise<void> {
    const { jobs, failures } = await call('jobs.restartLost', scope);
    const started = jobs.filter(({ id }) => failures.every(({ jobId }) => jobId !== id));
    if (started.length > 0) toast(t.broughtBack(started.length));
    for (const { message } of failures) toastFailure(new Error(message));
  }

  return (
    <Notice tone="warn" action={<Button label={t.bringBack} onPress={bringBack} />}>
      {t.lostJobs(lost.length)}
      <span className="clamp small muted">{lost.map(({ name }) => name).join(', ')}</span>
    </Notice>
  );
}
