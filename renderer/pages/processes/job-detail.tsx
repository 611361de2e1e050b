import { Copy, MessageSquareReply, RotateCw, Square, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { hostLabel } from '../../../core/contract/host-names.ts';
import type { Job } from '../../../core/contract/jobs.ts';
import { call } from '../../data/bridge.ts';
import { useQuery } from '../../data/query.ts';
import { hrefOf } from '../../data/route.ts';
import { formatDuration, secondsBetween } from '../../language/format.ts';
import { ActionBar } from '../../ui/actions.tsx';
import { confirmFirst, openDialog } from '../../ui/dialog.tsx';
import { DetailBar } from '../../ui/layout.tsx';
import { Badge, Meta, Notice, Time, useNow } from '../../ui/status.tsx';
import { WebLink } from '../../ui/text.tsx';
import { copyText } from '../../ui/toast.tsx';
import { Episodes } from './episodes.tsx';
import { AnswerDialog, JobOutput } from './job-output.tsx';
import { jobStatus } from './status.ts';
import { tellSpared } from './stopping.tsx';
import { t } from './words.ts';

export const PORTS_POLL_MS = 3000;

export function Ports({ ports = [] }: { ports: number[] | undefined }): ReactNode {
  return ports.map((port) => (
    <WebLink key={port} href={`http://localhost:${port}`}>
      localhost:{port}
    </WebLink>
  ));
}

interface JobDetailProps {
  job: Job;
  /** The line of its log to open at. */
  line: number | undefined;
  onRemoved(): void;
}

export function JobDetail({ job, line, onRemoved }: JobDetailProps): ReactNode {
  const { id, name, command, timeoutAt } = job;
  const running = job.status === 'running';
  const ports = useQuery('jobs.get', running ? { id } : null, [], { everyMs: PORTS_POLL_MS }).data?.ports;
  const now = useNow();
  const remove = () => call('jobs.remove', { id }).then(onRemoved);
  return (
    <>
      <DetailBar title={name} badge={<Badge {...jobStatus(job)} />}>
        <ActionBar
          actions={[
            job.question !== null && {
              label: t.answer,
              icon: MessageSquareReply,
              run: () => openDialog(<AnswerDialog job={job} />),
            },
            (running || job.leftovers > 0) && {
              label: t.stop,
              icon: Square,
              keys: 'mod+.',
              run: async () => tellSpared([await call('jobs.stop', { id })]),
            },
            {
              label: running ? t.restart : t.runAgain,
              icon: RotateCw,
              keys: 'mod+enter',
              run: () => call('jobs.restart', { id }),
            },
            { label: t.copyCommand, icon: Copy, keys: 'c', run: () => copyText(command) },
            !running && {
              label: t.deleteJob,
              icon: Trash2,
              danger: true,
              keys: 'backspace',
              run: () => confirmFirst(t.deleteTitle(name), t.deleteHint, t.delete, remove),
            },
          ]}
          shown={running ? 2 : 1}
        />
      </DetailBar>
      <div className="job-summary">
        <div className="row wrap">
          <code className="grow verbatim clamp">{command}</code>
          <Ports ports={ports} />
        </div>
        <Meta
          parts={[
            job.stackId && (
              <a key="stack" className="link" href={hrefOf('processes', job.stackId)}>
                {t.wholeStack}
              </a>
            ),
            job.cwd,
            job.host && hostLabel(job.host),
            formatDuration(secondsBetween(job.startedAt, job.endedAt ?? now)),
            running && job.pid && `PID ${job.pid}`,
            job.restarts > 0 && t.restarts(job.restarts),
            job.match && (
              <>
                <code>/{job.match}/</code> {t.matches(job.matches)}
              </>
            ),
            running && timeoutAt && (
              <>
                {t.timesOut} <Time at={timeoutAt} />
              </>
            ),
          ]}
        />
        {job.question && <Notice tone="warn">{job.question}</Notice>}
        {job.patternTimedOut && <Notice tone="warn">{t.runaway}</Notice>}
        {!running && job.leftovers > 0 && <Notice tone="warn">{t.leftovers(job.leftovers)}</Notice>}
        <Episodes sourceId={id} />
      </div>
      <JobOutput job={job} line={line} />
    </>
  );
}
