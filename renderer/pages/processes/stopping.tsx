import type { ReactNode } from 'react';
import type { Job } from '../../../core/contract/jobs.ts';
import { call } from '../../data/bridge.ts';
import { useScope } from '../../data/projects.ts';
import { useQuery } from '../../data/query.ts';
import { FormDialog } from '../../ui/dialog.tsx';
import { Card, CardRow } from '../../ui/layout.tsx';
import { toast } from '../../ui/toast.tsx';
import { t } from './words.ts';

/** Stopping leaves shared daemons running, which the user would not expect unless told. */
export function tellSpared(stopped: Job[]): void {
  const names = new Set(stopped.flatMap(({ spared }) => spared ?? []));
  if (names.size > 0) toast(t.spared([...names].join(', ')));
}

/** Those that run, and those that have ended but left processes behind. */
export function useLiveJobs(): Job[] {
  return useQuery('jobs.list', { ...useScope(), running: true }, ['jobs']).data?.jobs ?? [];
}

export function StopAllDialog(): ReactNode {
  const scope = useScope();
  const jobs = useLiveJobs();
  const stop = async () => tellSpared((await call('jobs.stopAll', scope)).jobs);
  return (
    <FormDialog
      danger
      title={t.stopAllTitle(jobs.length)}
      description={t.stopAllHint}
      submitLabel={t.stop}
      onSubmit={stop}
    >
      <Card>
        {jobs.map(({ id, name, status, leftovers }) => (
          <CardRow key={id} title={name} hint={status !== 'running' && t.onlyLeftovers(leftovers)} />
        ))}
      </Card>
    </FormDialog>
  );
}
