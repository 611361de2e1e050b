import { CheckCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Scope } from '../../../core/contract/operation.ts';
import { call } from '../../data/bridge.ts';
import { useScope } from '../../data/projects.ts';
import { useQuery } from '../../data/query.ts';
import { useSubpage } from '../../data/route.ts';
import { pageNames } from '../../language/common.ts';
import { ActionBar } from '../../ui/actions.tsx';
import { Page } from '../../ui/layout.tsx';
import { ProjectFilter } from '../../ui/project-filter.tsx';
import { toast } from '../../ui/toast.tsx';
import { AgentMessages } from './agent-messages.tsx';
import { Notifications } from './notifications.tsx';
import { t } from './words.ts';
import './inbox.css';

async function markAllRead(scope: Scope): Promise<void> {
  const { ids } = await call('events.markRead', scope);
  if (ids.length > 0) toast(t.markedRead(ids.length), () => call('events.markUnread', { ids }));
}

export function InboxPage(): ReactNode {
  const tabs = useSubpage('inbox', ['mine', 'agents'], t);
  const scope = useScope();
  const unread = useQuery('watches.summary', scope, ['watches', 'events']).data?.unreadEvents ?? 0;
  const markAll = { label: t.markAllRead, icon: CheckCheck, keys: 'a', run: () => markAllRead(scope) };
  const tools = (
    <>
      <ProjectFilter />
      <ActionBar actions={[tabs.value === 'mine' && unread > 0 && markAll]} />
    </>
  );
  return (
    <Page title={pageNames.inbox} tabs={tabs} tools={tools}>
      {tabs.value === 'mine' ? <Notifications /> : <AgentMessages />}
    </Page>
  );
}
