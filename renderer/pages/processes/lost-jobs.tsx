import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { rememberedAtom, useAtom } from '../../data/atom.ts';
import { call } from '../../data/bridge.ts';
import { useScope } from '../../data/projects.ts';
import { useQuery } from '../../data/query.ts';
import { common } from '../../language/common.ts';
import { Button } from '../../ui/button.tsx';
import { Notice } from '../../ui/status.tsx';
import { toast, toastFailure } from '../../ui/toast.tsx';
import { t } from './words.ts';

/** The jobs that the user has declined to bring back, each with its end, since it may be lost again. */
const declinedEnds = rememberedAtom('lost');

/** Offers to start again what a reboot ended. Resolving a job's episode takes it off the offer. */
export function LostJobs(): ReactNode {
  const scope = useScope();
  const lost = useQuery('jobs.lost', scope, ['jobs', 'events']).data?.jobs ?? [];
  const declined = useAtom(declinedEnds);
  const offered = lost.map(({ id, endedAt }) => `${id}@${endedAt}`).filter((end) => !declined.includes(end));
  if (offered.length === 0) return null;

  function decline(): void {
    declinedEnds.set([declined, ...offered].join(' '));
    toast(t.leftStopped, () => declinedEnds.set(declined));
  }

  async function bringBack(): Promise<void> {
    const { jobs, failures } = await call('jobs.restartLost', scope);
    const started = jobs.filter(({ id }) => failures.every(({ jobId }) => jobId !== id));
    if (started.length > 0) toast(t.broughtBack(started.length));
    for (const { message } of failures) toastFailure(new Error(message));
  }

  const choices = (
    <>
      <Button label={t.bringBack} onPress={bringBack} />
      <Button label={common.dismiss} icon={X} iconOnly variant="quiet" onPress={decline} />
    </>
  );
  return (
    <Notice tone="warn" action={choices}>
      {t.lostJobs(lost.length)}
      <span className="clamp small muted">{lost.map(({ name }) => name).join(', ')}</span>
    </Notice>
  );
}
