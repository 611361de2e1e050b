import { ArrowUpRight, Copy, Inbox } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { MioEvent } from '../../../core/contract/events.ts';
import { routeTo } from '../../../core/contract/routes.ts';
import { call } from '../../data/bridge.ts';
import { useScope } from '../../data/projects.ts';
import { usePagedQuery, useQuery } from '../../data/query.ts';
import { navigate, useSelected } from '../../data/route.ts';
import { common, pageNames } from '../../language/common.ts';
import { formatDateTime } from '../../language/format.ts';
import { ActionBar } from '../../ui/actions.tsx';
import { Button } from '../../ui/button.tsx';
import { dayHeading } from '../../ui/day-heading.ts';
import { Code, Column, DetailBar, Facts, Section, Split } from '../../ui/layout.tsx';
import { List, ROW_HEIGHT, RowContent } from '../../ui/list.tsx';
import { Empty, Gone, Loaded } from '../../ui/states.tsx';
import { Badge, Notice, StatusIcon, Time } from '../../ui/status.tsx';
import { attempt, copyText } from '../../ui/toast.tsx';
import { Episodes } from '../processes/episodes.tsx';
import { eventText } from './event-text.ts';
import { eventStatus } from './events.ts';
import { t } from './words.ts';

function RequestOutcome({ id }: { id: string }): ReactNode {
  const reason = useQuery('audit.list', { all: true, id }, ['approvals']).data?.entries[0]?.reason;
  return reason && <Notice>{reason}</Notice>;
}

function EventDetail({ event }: { event: MioEvent }): ReactNode {
  const { id, read, data, count } = event;
  const text = eventText(event);
  useEffect(() => {
    if (!read) void attempt(() => call('events.markRead', { ids: [id], all: true }));
  }, [id, read]);
  const source = routeTo(event);
  return (
    <>
      <DetailBar title={event.sourceName} badge={<Badge {...eventStatus(event)} />}>
        <ActionBar
          shown={1}
          actions={[
            { label: t.open, icon: ArrowUpRight, keys: 'o', run: () => navigate(source.page, source.id) },
            { label: t.copyText, icon: Copy, keys: 'c', run: () => copyText(text) },
          ]}
        />
      </DetailBar>
      <Column>
        <p className="verbatim">{eventText(event, { withFix: false })}</p>
        {data.fix && (
          <Section title={data.fixId ? t.fix : t.remedy}>
            <Code>{data.fix}</Code>
          </Section>
        )}
        <Facts
          facts={[
            [t.when, formatDateTime(event.timestamp)],
            [common.project, event.project],
            [t.occurrences, count > 1 && count],
          ]}
        />
        {data.decision && <RequestOutcome id={event.sourceId} />}
        {event.episodeId && <Episodes sourceId={event.sourceId} />}
      </Column>
    </>
  );
}

/** One that newer notifications have pushed out of the pages loaded so far. */
function UnlistedEvent({ id }: { id: number }): ReactNode {
  const query = useQuery('events.list', { all: true, before: id + 1, limit: 1 }, ['events']);
  return (
    <Loaded query={query}>
      {({ events: [event] }) => (event?.id === id ? <EventDetail event={event} /> : <Gone />)}
    </Loaded>
  );
}

export function Notifications(): ReactNode {
  const query = usePagedQuery('events.list', useScope(), ['events'], ({ events, more }) => [
    events,
    more && { before: events.at(-1)?.id },
  ]);
  const items = (query.data?.items ?? []).map((event) => ({ id: `${event.id}`, event }));
  const selected = useSelected('inbox', items[0]?.id, !query.outdated);
  const opened = items.find(({ id }) => id === selected)?.event;
  const list = (
    <List
      label={pageNames.inbox}
      items={items}
      selected={selected}
      onSelect={(id) => navigate('inbox', id)}
      rowHeight={ROW_HEIGHT}
      heading={({ event }) => dayHeading(event.timestamp)}
      onEndReached={query.loadMore}
    >
      {({ event }) => (
        <RowContent
          icon={<StatusIcon {...eventStatus(event)} />}
          title={<span className={event.read ? 'read' : undefined}>{event.sourceName}</span>}
          end={
            <span className="row">
              {!event.read && <span className="unread" role="img" aria-label={t.unread} />}
              <Time at={event.timestamp} />
            </span>
          }
        >
          {eventText(event)}
        </RowContent>
      )}
    </List>
  );
  return (
    <Loaded query={query}>
      {() =>
        items.length === 0 ? (
          <Empty icon={Inbox} title={t.emptyTitle} hint={t.emptyHint}>
            <Button label={t.notificationSettings} onPress={() => navigate('settings', 'notifications')} />
          </Empty>
        ) : (
          <Split list={list}>
            {opened ? <EventDetail event={opened} /> : <UnlistedEvent id={Number(selected) || 0} />}
          </Split>
        )
      }
    </Loaded>
  );
}
