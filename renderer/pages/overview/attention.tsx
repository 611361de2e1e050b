import { Files, Plug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CommandRequest } from '../../../core/contract/approvals.ts';
import type { Episode } from '../../../core/contract/events.ts';
import { hostLabel } from '../../../core/contract/host-names.ts';
import type { HostStatus } from '../../../core/contract/hosts.ts';
import type { Job } from '../../../core/contract/jobs.ts';
import type { Board } from '../../../core/contract/wakes.ts';
import { hrefOf, navigate } from '../../data/route.ts';
import { Button } from '../../ui/button.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { CardRow, CardSection } from '../../ui/layout.tsx';
import { Meta, StatusIcon, Time } from '../../ui/status.tsx';
import { hostStatus } from '../hosts/status.ts';
import { stateHints } from '../hosts/words.ts';
import { EpisodeRow } from '../processes/episodes.tsx';
import { AnswerDialog } from '../processes/job-output.tsx';
import { requestTitle, spelledOut } from '../processes/request-detail.tsx';
import { jobStatus, requestStatus } from '../processes/status.ts';
import { liveStatus } from '../sessions/status.ts';
import { t } from './words.ts';

interface Concerns {
  approvals: CommandRequest[];
  jobs: Job[];
  episodes: Episode[];
  hosts: HostStatus[];
  board: Board;
}

function hostRows(hosts: HostStatus[]): ReactNode[] {
  const troubled = hosts.filter(({ state, warnings }) => state.startsWith('needs-') || warnings.length > 0);
  const rows = troubled.map((host) => (
    <CardRow
      key={host.host}
      icon={<StatusIcon {...hostStatus(host)} />}
      title={`${host.label} · ${hostStatus(host).label}`}
      hint={
        <span className="clamp">{host.state.startsWith('needs-') ? stateHints[host.state] : host.warnings[0]}</span>
      }
    >
      <Button label={t.review} fullLabel={`${t.review} ${host.label}`} onPress={() => navigate('hosts', host.host)} />
    </CardRow>
  ));
  if (hosts.some(({ installed }) => installed)) return rows;
  return [
    ...rows,
    <CardRow key="none" icon={<Plug />} title={t.noHosts} hint={t.noHostsHint}>
      <Button label={t.review} onPress={() => navigate('hosts')} />
    </CardRow>,
  ];
}

function QuestionRow({ job }: { job: Job }): ReactNode {
  return (
    <CardRow
      icon={<StatusIcon {...jobStatus(job)} />}
      title={t.needsInput(job.name)}
      hint={job.question && <code className="clamp">{job.question}</code>}
      href={hrefOf('processes', job.id)}
    >
      <Button
        label={t.answer}
        fullLabel={`${t.answer} ${job.name}`}
        onPress={() => openDialog(<AnswerDialog job={job} />)}
      />
    </CardRow>
  );
}

/** Most pressing first: what blocks an agent, what has failed, what may go wrong. */
export function Attention({ approvals, jobs, episodes, hosts, board }: Concerns): ReactNode {
  const rows = [
    ...approvals.map((request) => (
      <CardRow
        key={request.id}
        icon={<StatusIcon {...requestStatus(request)} />}
        title={requestTitle(request)}
        hint={<code className="clamp">{spelledOut(request.command)}</code>}
      >
        <Button label={t.review} variant="primary" onPress={() => navigate('processes', request.id)} />
      </CardRow>
    )),
    ...jobs.filter(({ question }) => question !== null).map((job) => <QuestionRow key={job.id} job={job} />),
    ...board.sessions
      .filter(({ state }) => state === 'waiting')
      .map(({ sessionId, host, project, title, since }) => (
        <CardRow
          key={sessionId}
          icon={<StatusIcon {...liveStatus('waiting')} />}
          title={t.isWaiting(hostLabel(host))}
          hint={<Meta parts={[project, title]} />}
          href={title ? hrefOf('sessions', sessionId) : undefined}
        >
          <Time at={since} />
        </CardRow>
      )),
    ...episodes
      .filter(({ kind }) => kind !== 'succeeded')
      .map((episode) => <EpisodeRow key={episode.id} episode={episode} linked />),
    ...board.sharedFiles.map(({ path, projectId, sessionIds, sameWorktree }) => (
      <CardRow
        key={projectId + path}
        icon={<Files />}
        title={t.shared(sessionIds.length, path)}
        hint={sameWorktree ? t.sameWorktree : t.otherWorktrees}
      />
    )),
    ...hostRows(hosts),
  ];
  return <CardSection title={t.attention} rows={rows} />;
}
