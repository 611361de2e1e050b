import { MessagesSquare } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { HOST_LABELS, HOST_NAMES, hostLabel } from '../../../core/contract/host-names.ts';
import { chosenProject, useScope } from '../../data/projects.ts';
import { usePagedQuery } from '../../data/query.ts';
import { navigate, neighbourOf, useSelected } from '../../data/route.ts';
import { common, pageNames } from '../../language/common.ts';
import { Button } from '../../ui/button.tsx';
import { dayHeading } from '../../ui/day-heading.ts';
import { optionsOf, Select } from '../../ui/fields.tsx';
import { Page, Split } from '../../ui/layout.tsx';
import { List, ROW_HEIGHT, RowContent } from '../../ui/list.tsx';
import { ProjectFilter } from '../../ui/project-filter.tsx';
import { Empty, Loaded, NoMatches } from '../../ui/states.tsx';
import { Meta, StatusIcon, Time } from '../../ui/status.tsx';
import { SessionDetail } from './session-detail.tsx';
import { resultStatus } from './status.ts';
import { whyAction } from './why-dialog.tsx';
import { t } from './words.ts';

export function SessionsPage(): ReactNode {
  const scope = useScope();
  const [host, setHost] = useState('');
  const query = usePagedQuery(
    'sessions.list',
    { ...scope, host: host || undefined },
    ['turns', 'projects'],
    (page, before) => {
      const offset = before + page.sessions.length;
      return [page.sessions, offset < page.total && { offset }];
    },
  );
  const items = query.data?.items ?? [];
  const selected = useSelected('sessions', items[0]?.id, !query.outdated);
  const select = (id?: string) => navigate('sessions', id);

  function narrow(name: string): void {
    setHost(name);
    select();
  }

  function clear(): void {
    chosenProject.set('');
    narrow('');
  }

  const why = whyAction();
  const tools = (
    <>
      <Select<string>
        filter
        label={common.host}
        value={host}
        options={[['', common.anyHost], ...optionsOf(HOST_NAMES, HOST_LABELS)]}
        onChange={narrow}
      />
      <ProjectFilter />
      <Button label={why.label} onPress={why.run} />
    </>
  );
  const list = (
    <List
      label={pageNames.sessions}
      items={items}
      selected={selected}
      onSelect={select}
      rowHeight={ROW_HEIGHT}
      heading={({ lastActiveAt }) => dayHeading(lastActiveAt)}
      onEndReached={query.loadMore}
    >
      {(session) => (
        <RowContent
          icon={<StatusIcon {...resultStatus(session)} />}
          title={session.title || t.untitled}
          end={<Time at={session.lastActiveAt} />}
        >
          <Meta parts={[hostLabel(session.host), session.project, t.turns(session.turns), session.branch]} />
        </RowContent>
      )}
    </List>
  );
  const nothing =
    host || scope.project ? (
      <NoMatches hint={t.noMatchesHint} onClear={clear} />
    ) : (
      <Empty icon={MessagesSquare} title={t.emptyTitle} hint={t.emptyHint}>
        <Button label={t.seeHosts} onPress={() => navigate('hosts')} />
      </Empty>
    );

  return (
    <Page title={pageNames.sessions} tools={tools}>
      <Loaded query={query}>
        {() =>
          items.length > 0 && selected ? (
            <Split list={list}>
              <SessionDetail id={selected} onLeave={(ids) => select(neighbourOf(items, ids))} />
            </Split>
          ) : (
            nothing
          )
        }
      </Loaded>
    </Page>
  );
}
