import { MessagesSquare } from 'lucide-react';
import type { ReactNode } from 'react';
import { HOST_LABELS, HOST_NAMES, hostLabel } from '../../../core/contract/host-names.ts';
import type { ListedSession } from '../../../core/contract/turns.ts';
import { atom, useAtom } from '../../data/atom.ts';
import { chosenProject, useScope } from '../../data/projects.ts';
import { usePagedQuery } from '../../data/query.ts';
import { navigate, neighbourOf, useSelected } from '../../data/route.ts';
import { common, pageNames } from '../../language/common.ts';
import { Button } from '../../ui/button.tsx';
import { dayHeading } from '../../ui/day-heading.ts';
import { optionsOf, SearchField, Select } from '../../ui/fields.tsx';
import { Page, Split } from '../../ui/layout.tsx';
import { List, ROW_HEIGHT, RowContent, rowId, steer } from '../../ui/list.tsx';
import { ProjectFilter } from '../../ui/project-filter.tsx';
import { Empty, Loaded, NoMatches } from '../../ui/states.tsx';
import { Meta, StatusIcon, Time } from '../../ui/status.tsx';
import { Excerpt, RESULT_HEIGHT } from '../memory/results.tsx';
import { readAddress, turnAddress } from './address.ts';
import { SessionDetail } from './session-detail.tsx';
import { resultStatus } from './status.ts';
import { whyAction } from './why-dialog.tsx';
import { t } from './words.ts';

/** A row has one line for it. */
const EXCERPT_LEAD = 14;
const NO_FILTERS = { text: '', host: '' };
/** Outlives the page, as Memory's search does. */
const lastFilters = atom(NO_FILTERS);

function SessionRow({ session }: { session: ListedSession }): ReactNode {
  const { found } = session;
  return (
    <>
      <RowContent
        icon={<StatusIcon {...resultStatus(session)} />}
        title={session.title || t.untitled}
        end={<Time at={session.lastActiveAt} />}
      >
        <Meta parts={[hostLabel(session.host), session.project, t.turns(session.turns), session.branch]} />
      </RowContent>
      {found && (
        <span className="list-hint truncate">
          <Excerpt content={found.excerpt} highlights={found.highlights} lead={EXCERPT_LEAD} />
        </span>
      )}
    </>
  );
}

export function SessionsPage(): ReactNode {
  const scope = useScope();
  const filters = useAtom(lastFilters);
  const { text, host } = filters;
  const query = usePagedQuery(
    'sessions.list',
    { ...scope, host: host || undefined, query: text || undefined },
    ['turns', 'projects'],
    (page, before) => {
      const offset = before + page.sessions.length;
      return [page.sessions, offset < page.total && { offset }];
    },
  );
  const items = query.data?.items ?? [];
  const addressOf = (id?: string) => id && turnAddress(id, items.find((item) => item.id === id)?.found?.turnId);
  const address = useSelected('sessions', addressOf(items[0]?.id), !query.outdated);
  const opened = address ? readAddress(address) : undefined;
  const select = (id?: string) => navigate('sessions', addressOf(id));
  const selection = { items, selected: opened?.sessionId, onSelect: select };
  const isRanked = items[0]?.found !== undefined;

  function narrow(changes: Partial<typeof filters>): void {
    lastFilters.set({ ...filters, ...changes });
    select();
  }

  function clear(): void {
    chosenProject.set('');
    narrow(NO_FILTERS);
  }

  const why = whyAction();
  const tools = (
    <>
      <ProjectFilter />
      <Button label={why.label} onPress={why.run} />
    </>
  );
  const list = (
    <List
      label={pageNames.sessions}
      key={`${isRanked}`}
      {...selection}
      rowHeight={isRanked ? RESULT_HEIGHT : ROW_HEIGHT}
      heading={isRanked ? undefined : ({ lastActiveAt }) => dayHeading(lastActiveAt)}
      onEndReached={query.loadMore}
    >
      {(session) => <SessionRow session={session} />}
    </List>
  );
  const nothing =
    text || host || scope.project ? (
      <NoMatches hint={t.noMatchesHint} onClear={clear} />
    ) : (
      <Empty icon={MessagesSquare} title={t.emptyTitle} hint={t.emptyHint}>
        <Button label={t.seeHosts} onPress={() => navigate('hosts')} />
      </Empty>
    );

  return (
    <Page title={pageNames.sessions} tools={tools}>
      <div className="toolbar">
        <SearchField
          label={t.search}
          value={text}
          activeRow={opened && items.some(({ id }) => id === opened.sessionId) ? rowId(opened.sessionId) : undefined}
          onChange={(typed) => narrow({ text: typed })}
          onKeyDown={(event) => steer(selection, event)}
        />
        <Select<string>
          filter
          label={common.host}
          value={host}
          options={[['', common.anyHost], ...optionsOf(HOST_NAMES, HOST_LABELS)]}
          onChange={(name) => narrow({ host: name })}
        />
      </div>
      <Loaded query={query}>
        {() =>
          opened ? (
            <Split list={items.length > 0 ? list : nothing}>
              <SessionDetail {...opened} onLeave={(ids) => select(neighbourOf(items, ids))} />
            </Split>
          ) : (
            nothing
          )
        }
      </Loaded>
    </Page>
  );
}
