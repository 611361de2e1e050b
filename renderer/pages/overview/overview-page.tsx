import type { ReactNode } from 'react';
import { useScope } from '../../data/projects.ts';
import { together, useQuery } from '../../data/query.ts';
import { changeSettings, useSettings } from '../../data/settings.ts';
import { pageNames } from '../../language/common.ts';
import { Button } from '../../ui/button.tsx';
import { Column, Page } from '../../ui/layout.tsx';
import { ProjectFilter } from '../../ui/project-filter.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Notice } from '../../ui/status.tsx';
import { useHosts } from '../hosts/status.ts';
import { PORTS_POLL_MS } from '../processes/job-detail.tsx';
import { LostJobs } from '../processes/lost-jobs.tsx';
import { isLooking } from '../processes/status.ts';
import { driveItem, jobItem, watchItem } from '../processes/work-items.ts';
import { Attention } from './attention.tsx';
import { ProjectBoards } from './board.tsx';
import { Recap } from './recap.tsx';
import { t } from './words.ts';
import './overview.css';

/** More than the jobs and watches that are kept can have open. */
const ALL_EPISODES = 10_000;

export function OverviewPage(): ReactNode {
  const scope = useScope();
  const { paused } = useSettings();
  const hosts = useHosts();
  const query = together(
    useQuery('board.get', scope, ['sessions', 'wakes', 'turns']),
    useQuery('jobs.list', { ...scope, running: true }, ['jobs']),
    useQuery('watches.list', scope, ['watches']),
    useQuery('episodes.list', { ...scope, states: ['open'], limit: ALL_EPISODES }, ['events']),
    useQuery('approvals.list', {}, ['approvals']),
    hosts,
  );
  const anyJob = Boolean(query.data?.[1].jobs.length);
  const withPorts = useQuery('jobs.list', anyJob ? { ...scope, running: true, ports: true } : null, ['jobs'], {
    everyMs: PORTS_POLL_MS * 2,
  }).data?.jobs;

  return (
    <Page title={pageNames.overview} tools={<ProjectFilter />}>
      <Loaded query={query}>
        {([board, { jobs }, { watches }, { episodes }, { approvals }, { hosts }]) => {
          const looking = watches.filter(isLooking);
          const work = [
            ...jobs.map((job) => jobItem({ ...job, ports: withPorts?.find(({ id }) => id === job.id)?.ports })),
            ...looking.map(watchItem),
            ...[...board.goals, ...board.loops].map(driveItem),
          ];
          return (
            <Column width="wide">
              {paused && (
                <Notice
                  tone="warn"
                  action={<Button label={t.resume} onPress={() => changeSettings({ paused: false })} />}
                >
                  {t.paused}
                </Notice>
              )}
              <LostJobs />
              <Attention {...{ approvals, jobs, episodes, hosts, board }} />
              <ProjectBoards board={board} work={work} />
              <Recap />
            </Column>
          );
        }}
      </Loaded>
    </Page>
  );
}
