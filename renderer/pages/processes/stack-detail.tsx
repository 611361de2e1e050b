import { Play, Square, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Job } from '../../../core/contract/jobs.ts';
import type { Stack } from '../../../core/contract/stacks.ts';
import { call, desktop } from '../../data/bridge.ts';
import { hrefOf } from '../../data/route.ts';
import { ActionBar } from '../../ui/actions.tsx';
import { confirmFirst } from '../../ui/dialog.tsx';
import { Checkbox } from '../../ui/fields.tsx';
import { CardRow, CardSection, Column, DetailBar, Facts } from '../../ui/layout.tsx';
import { Badge, StatusIcon } from '../../ui/status.tsx';
import { WebLink } from '../../ui/text.tsx';
import { jobStatus, statusOf } from './status.ts';
import { tellSpared } from './stopping.tsx';
import { t } from './words.ts';

export const runningIn = ({ jobs }: Stack): number => jobs.filter(({ status }) => status === 'running').length;

function ProcessRow({ job }: { job: Job }): ReactNode {
  const status = jobStatus(job);
  return (
    <CardRow
      icon={<StatusIcon {...status} />}
      title={job.name}
      hint={`${status.label} · ${job.command}`}
      href={hrefOf('processes', job.id)}
    >
      {job.status === 'running' && job.url && <WebLink href={job.url}>{job.url.replace(/^\w+:\/\/|\/$/g, '')}</WebLink>}
    </CardRow>
  );
}

export function StackDetail({ stack, onRemoved }: { stack: Stack; onRemoved(): void }): ReactNode {
  const { id, name, jobs, status } = stack;
  const isRunning = runningIn(stack) > 0;
  const remove = () => call('stacks.remove', { id }).then(onRemoved);
  const stop = async () => tellSpared((await call('stacks.down', { id })).jobs);
  async function start(): Promise<void> {
    const [failure] = (await call('stacks.up', { id })).failures;
    if (failure) throw new Error(failure.message);
  }
  return (
    <>
      <DetailBar title={name} badge={<Badge {...statusOf(status)} />}>
        <ActionBar
          actions={[
            isRunning && { label: t.stop, icon: Square, keys: 'mod+.', run: stop },
            { label: isRunning ? t.updateStack : t.startStack, icon: Play, keys: 'mod+enter', run: start },
            !isRunning && {
              label: t.removeStack,
              icon: Trash2,
              danger: true,
              run: () => confirmFirst(t.deleteTitle(name), t.removeStackHint, t.delete, remove),
            },
          ]}
          shown={isRunning ? 2 : 1}
        />
      </DetailBar>
      <Column>
        <CardSection title={t.stackProcesses} rows={jobs.map((job) => <ProcessRow key={job.id} job={job} />)} />
        <Facts facts={[[t.stackFile, <code key="file">{stack.file}</code>]]} />
        {desktop && (
          <Checkbox
            label={t.atLogin}
            hint={t.atLoginHint}
            value={stack.atLogin}
            onChange={(atLogin) => call('stacks.setAtLogin', { id, atLogin })}
          />
        )}
      </Column>
    </>
  );
}
