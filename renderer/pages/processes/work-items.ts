import { useState } from 'react';
import type { CommandRequest } from '../../../core/contract/approvals.ts';
import { hostLabel } from '../../../core/contract/host-names.ts';
import type { Job } from '../../../core/contract/jobs.ts';
import type { Stack } from '../../../core/contract/stacks.ts';
import type { Watch } from '../../../core/contract/watches.ts';
import { useScope } from '../../data/projects.ts';
import { type Query, together, useQuery } from '../../data/query.ts';
import type { Status } from '../../ui/status.tsx';
import { type Drive, driveName, driveText, isDriving } from './drive-detail.tsx';
import { formWords } from './form-words.ts';
import { requestTitle, spelledOut } from './request-detail.tsx';
import { runningIn } from './stack-detail.tsx';
import { isLooking, jobStatus, requestStatus, statusOf, watchStatus } from './status.ts';
import { t } from './words.ts';

/** At first, and once the list has been walked to its end. No more than that are kept. */
const ENDED_JOBS = { first: 200, all: 1000 };

type Subject = { stack: Stack } | { job: Job } | { watch: Watch } | { drive: Drive } | { request: CommandRequest };

/** One row of the list, whatever it stands for. */
export type WorkItem = Subject & {
  id: string;
  group: 'groupApprovals' | 'groupStacks' | 'groupJobs' | 'groupWatches' | 'groupDrives' | 'groupEnded';
  projectId: string | null;
  status: Status;
  title: string;
  hint: string;
  at: string;
};

const stackItem = (stack: Stack): WorkItem => ({
  stack,
  id: stack.id,
  group: 'groupStacks',
  projectId: stack.projectId,
  status: statusOf(stack.status),
  title: stack.name,
  hint: t.stackRunning(runningIn(stack), stack.jobs.length),
  at: stack.usedAt,
});

export const jobItem = (job: Job): WorkItem => ({
  job,
  id: job.id,
  group: job.status === 'running' ? 'groupJobs' : 'groupEnded',
  projectId: job.projectId,
  status: jobStatus(job),
  title: job.name,
  hint: job.command,
  at: job.endedAt ?? job.startedAt,
});

export const watchItem = (watch: Watch): WorkItem => ({
  watch,
  id: watch.id,
  group: isLooking(watch) ? 'groupWatches' : 'groupEnded',
  projectId: watch.projectId,
  status: watchStatus(watch),
  title: watch.name,
  hint: watch.target || formWords.deadlineField,
  at: watch.finishedAt ?? watch.deadlineAt ?? watch.createdAt,
});

export const driveItem = (drive: Drive): WorkItem => ({
  drive,
  id: drive.id,
  group: isDriving(drive) ? 'groupDrives' : 'groupEnded',
  projectId: drive.projectId,
  status: statusOf(drive.status),
  title: driveText(drive),
  hint: `${driveName(drive)} · ${hostLabel(drive.host)}`,
  at: drive.createdAt,
});

const requestItem = (request: CommandRequest): WorkItem => ({
  request,
  id: request.id,
  group: 'groupApprovals',
  projectId: request.projectId,
  status: requestStatus(request),
  title: spelledOut(request.command),
  hint: requestTitle(request),
  at: request.requestedAt,
});

/** What is under way, by group, and then what has ended, newest first. */
export function useWorkItems(): Query<WorkItem[]> & { loadMore(): void } {
  const scope = useScope();
  const [limit, setLimit] = useState(ENDED_JOBS.first);
  const query = together(
    useQuery('approvals.list', {}, ['approvals']),
    useQuery('stacks.list', scope, ['jobs', 'events']),
    useQuery('jobs.list', { ...scope, limit }, ['jobs'], { keep: true }),
    useQuery('watches.list', { ...scope, includeClosed: true }, ['watches', 'events']),
    useQuery('loops.list', { ...scope, includeEnded: true }, ['wakes']),
    useQuery('goals.list', { ...scope, includeEnded: true }, ['wakes']),
  );
  const loadMore = () => (query.data?.[2].jobs.length ?? 0) >= limit && setLimit(ENDED_JOBS.all);
  if (!query.data) return { ...query, loadMore, data: undefined };
  const [{ approvals }, { stacks }, { jobs }, { watches }, { loops }, { goals }] = query.data;
  const items = [
    ...approvals.map(requestItem),
    ...stacks.map(stackItem),
    ...jobs.filter(({ stackId }) => !stacks.some(({ id }) => id === stackId)).map(jobItem),
    ...watches.map(watchItem),
    ...[...goals, ...loops].map(driveItem),
  ];
  const ended = items.filter(({ group }) => group === 'groupEnded').sort((a, b) => b.at.localeCompare(a.at));
  return { ...query, loadMore, data: [...items.filter(({ group }) => group !== 'groupEnded'), ...ended] };
}
