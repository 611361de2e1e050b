import { Coffee, Forward } from 'lucide-react';
import type { ReactNode } from 'react';
import { hostLabel } from '../../../core/contract/host-names.ts';
import type { Board, Handoff, LiveSession } from '../../../core/contract/wakes.ts';
import { projectLabel, useProjects } from '../../data/projects.ts';
import { hrefOf } from '../../data/route.ts';
import { common } from '../../language/common.ts';
import { ActionButton } from '../../ui/actions.tsx';
import { Card, CardRow, FirstRows, Section } from '../../ui/layout.tsx';
import { type Status, StatusIcon, Time } from '../../ui/status.tsx';
import { Ports } from '../processes/job-detail.tsx';
import { newJobAction } from '../processes/start-actions.tsx';
import type { WorkItem } from '../processes/work-items.ts';
import { TakeBack } from '../sessions/handoff-view.tsx';
import { liveStatus } from '../sessions/status.ts';
import { t } from './words.ts';

/** A name and what it is doing, on one line. */
export function OneLine({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <span className="one-line">
      <span className="truncate">{name}</span> <span className="truncate muted">{children}</span>
    </span>
  );
}

function State({ tone, label }: Status): ReactNode {
  return (
    <span className="state toned" data-tone={tone} aria-hidden>
      {label}
    </span>
  );
}

function SessionRow({ session }: { session: LiveSession }): ReactNode {
  const { host, sessionId, state, title, branch, worktree, since, wakeable, unheard } = session;
  const isOutOfReach = state === 'idle' && !wakeable && unheard > 0;
  return (
    <CardRow
      icon={<StatusIcon {...liveStatus(state)} />}
      title={<OneLine name={hostLabel(host)}>{title}</OneLine>}
      hint={isOutOfReach ? t.cannotWake : undefined}
      href={title ? hrefOf('sessions', sessionId) : undefined}
    >
      {branch && (
        <code className="branch truncate" title={worktree ?? undefined}>
          {branch}
        </code>
      )}
      <State {...liveStatus(state)} />
      <Time at={since} />
    </CardRow>
  );
}

function WorkRow({ item }: { item: WorkItem }): ReactNode {
  const { id, status, title, hint, at } = item;
  return (
    <CardRow
      icon={<StatusIcon {...status} />}
      title={<OneLine name={title}>{hint}</OneLine>}
      href={hrefOf('processes', id)}
    >
      {'job' in item && <Ports ports={item.job.ports} />}
      <State {...status} />
      <Time at={at} />
    </CardRow>
  );
}

function HandoffRow({ handoff: { id, fromHost, toHost } }: { handoff: Handoff }): ReactNode {
  return (
    <CardRow icon={<Forward />} title={t.handoff(hostLabel(fromHost), hostLabel(toHost))} hint={t.handoffHint}>
      <TakeBack id={id} />
    </CardRow>
  );
}

export function ProjectBoards({ board, work }: { board: Board; work: WorkItem[] }): ReactNode {
  const projects = useProjects();
  const rows = [
    ...board.sessions.map((session) => ({
      ...session,
      view: <SessionRow key={session.sessionId} session={session} />,
    })),
    ...work.map((item) => ({ ...item, view: <WorkRow key={item.id} item={item} /> })),
    ...board.handoffs.map((handoff) => ({ ...handoff, view: <HandoffRow key={handoff.id} handoff={handoff} /> })),
  ];
  if (rows.length === 0) {
    return (
      <Card>
        <CardRow icon={<Coffee />} title={t.quietTitle} hint={t.quietHint}>
          <ActionButton action={{ ...newJobAction(), keys: undefined }} />
        </CardRow>
      </Card>
    );
  }
  const groups = [...Map.groupBy(rows, ({ projectId }) => projectId)].map(([projectId, own]) => {
    const project = projects.find(({ id }) => id === projectId);
    return { projectId, own, title: project ? projectLabel(project, projects) : common.noProject };
  });
  return groups
    .sort((a, b) => a.title.localeCompare(b.title))
    .map(({ projectId, own, title }) => (
      <Section key={projectId} title={title}>
        <Card>
          <FirstRows rows={own.map(({ view }) => view)} count={8} />
        </Card>
      </Section>
    ));
}
