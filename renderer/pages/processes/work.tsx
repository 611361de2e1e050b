import { SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { lineIn } from '../../../core/contract/routes.ts';
import { useQuery } from '../../data/query.ts';
import { navigate, neighbourOf, useSelected } from '../../data/route.ts';
import { ActionButton } from '../../ui/actions.tsx';
import { Split } from '../../ui/layout.tsx';
import { List, ROW_HEIGHT, RowContent } from '../../ui/list.tsx';
import { Empty, Gone, Loading } from '../../ui/states.tsx';
import { StatusIcon, Time } from '../../ui/status.tsx';
import { DriveDetail } from './drive-detail.tsx';
import { JobDetail } from './job-detail.tsx';
import { RequestDetail } from './request-detail.tsx';
import { StackDetail } from './stack-detail.tsx';
import { newJobAction } from './start-actions.tsx';
import { WatchDetail } from './watch-detail.tsx';
import { t } from './words.ts';
import type { WorkItem } from './work-items.ts';

/** An address can name what the list leaves out: an old job, or a request that has been answered. */
function Unlisted({ address, otherwise }: { address: string; otherwise: ReactNode }): ReactNode {
  const { id, line } = lineIn(address);
  const job = useQuery('jobs.get', { id }, ['jobs']);
  const audit = useQuery('audit.list', job.error ? { all: true, id } : null, ['approvals']);
  const request = audit.data?.entries[0];
  if (request) return <RequestDetail request={request} />;
  if (job.data && !job.error) return <JobDetail job={job.data} line={line} onRemoved={() => navigate('processes')} />;
  return audit.data || audit.error ? otherwise : <Loading />;
}

function Detail({ address, items }: { address: string; items: WorkItem[] }): ReactNode {
  const { id, line } = lineIn(address);
  const item = items.find((candidate) => candidate.id === id);
  const onRemoved = () => navigate('processes', neighbourOf(items, [id]));
  if (!item) return <Unlisted address={address} otherwise={<Gone />} />;
  if ('job' in item) return <JobDetail job={item.job} line={line} onRemoved={onRemoved} />;
  if ('stack' in item) return <StackDetail stack={item.stack} onRemoved={onRemoved} />;
  if ('watch' in item) return <WatchDetail watch={item.watch} onRemoved={onRemoved} />;
  return 'drive' in item ? <DriveDetail drive={item.drive} /> : <RequestDetail request={item.request} />;
}

/** A stack's row stands for its processes. */
function stackOf(id: string, items: WorkItem[]): string | undefined {
  return items.find((item) => 'stack' in item && item.stack.jobs.some((job) => job.id === id))?.id;
}

export function Work({ items, onEndReached }: { items: WorkItem[]; onEndReached(): void }): ReactNode {
  const selected = useSelected('processes', items[0]?.id);
  if (items.length === 0 || !selected) {
    const empty = (
      <Empty icon={SquareTerminal} title={t.emptyTitle} hint={t.emptyHint}>
        <ActionButton action={newJobAction()} variant="primary" />
      </Empty>
    );
    return selected ? <Unlisted address={selected} otherwise={empty} /> : empty;
  }
  const { id: selectedId } = lineIn(selected);
  const list = (
    <List
      label={t.work}
      items={items}
      selected={stackOf(selectedId, items) ?? selectedId}
      onEndReached={onEndReached}
      onSelect={(id) => navigate('processes', id)}
      rowHeight={ROW_HEIGHT}
      heading={({ group }) => t[group]}
    >
      {({ status, title, hint, at }) => (
        <RowContent icon={<StatusIcon {...status} />} title={title} end={<Time at={at} />}>
          {hint}
        </RowContent>
      )}
    </List>
  );
  return (
    <Split list={list} narrow>
      <Detail key={selected} address={selected} items={items} />
    </Split>
  );
}
