import { GitBranch } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { byBranch, looseEndsOfBranch } from '../../../core/contract/branches.ts';
import { hostLabel } from '../../../core/contract/host-names.ts';
import type { Work } from '../../../core/contract/recap.ts';
import { useScope } from '../../data/projects.ts';
import { useQuery } from '../../data/query.ts';
import { hrefOf } from '../../data/route.ts';
import { Button } from '../../ui/button.tsx';
import { Select } from '../../ui/fields.tsx';
import { Card, CardRow, FirstRows, Section } from '../../ui/layout.tsx';
import { Meta, StatusIcon, Time } from '../../ui/status.tsx';
import { turnStatus } from '../sessions/status.ts';
import { OneLine } from './board.tsx';
import { looseEndNames, t } from './words.ts';

const DAY_MS = 86_400_000;
const BRANCHES_AT_ONCE = 4;

function Task({ work }: { work: Work }): ReactNode {
  const { commits, pullRequests } = work;
  return (
    <CardRow
      icon={<StatusIcon {...turnStatus(work.verification)} />}
      title={<OneLine name={work.title}>{hostLabel(work.host)}</OneLine>}
      href={hrefOf('sessions', work.sessionId)}
    >
      <Meta
        parts={[
          pullRequests.map(({ number }) => `#${number}`).join(' '),
          commits.length > 0 ? t.commits(commits.length) : work.files > 0 && t.files(work.files),
        ]}
      />
      <Time at={work.lastActiveAt} />
    </CardRow>
  );
}

function Branch({ works }: { works: [Work, ...Work[]] }): ReactNode {
  const [{ branch, project }] = works;
  return (
    <Card>
      <li className="recap-branch">
        <div className="row">
          <GitBranch aria-hidden />
          <Meta parts={[branch && <code key="branch">{branch}</code>, project]} />
        </div>
        {looseEndsOfBranch(works).map(({ kind, text }, place) => (
          <p key={place} className="small truncate" title={text}>
            <span className="toned" data-tone={kind === 'failing' ? 'bad' : 'warn'}>
              {looseEndNames[kind]}
            </span>{' '}
            {text}
          </p>
        ))}
      </li>
      <FirstRows count={3} rows={works.map((work) => <Task key={work.sessionId} work={work} />)} />
    </Card>
  );
}

/** After a break it shows the last days on which there was work, which is what one comes back to ask. */
function useRecap(days: number): { sessions: Work[]; isOld: boolean } {
  const scope = useScope();
  const latest = useQuery('sessions.recap', { ...scope, since: `${days}d` }, ['turns'], { keep: true }).data;
  const since = latest?.earlier && new Date(Date.parse(latest.earlier) - days * DAY_MS).toISOString();
  const old = useQuery('sessions.recap', since ? { ...scope, since } : null, ['turns']).data;
  return { sessions: (since ? old : latest)?.sessions ?? [], isOld: Boolean(since) };
}

export function Recap(): ReactNode {
  const [days, setDays] = useState('7');
  const [count, setCount] = useState(BRANCHES_AT_ONCE);
  const { sessions, isOld } = useRecap(Number(days));
  if (sessions.length === 0 && days === '7') return null;
  const branches = byBranch(sessions);
  const periods = ['1', '7', '30'].map((span): [string, string] => [span, t.days(Number(span))]);
  const period = <Select label={t.period} value={days} options={periods} onChange={setDays} />;
  return (
    <Section title={t.recap} {...(isOld && { hint: t.lastWork })} tools={period}>
      {branches.slice(0, count).map((works) => (
        <Branch key={`${works[0].projectId} ${works[0].branch}`} works={works} />
      ))}
      {branches.length > count && (
        <Button label={t.moreBranches(branches.length - count)} onPress={() => setCount(branches.length)} />
      )}
    </Section>
  );
}
