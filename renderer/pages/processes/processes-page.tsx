import { OctagonX } from 'lucide-react';
import type { ReactNode } from 'react';
import { call } from '../../data/bridge.ts';
import { useScope } from '../../data/projects.ts';
import { useSubpage } from '../../data/route.ts';
import { pageNames } from '../../language/common.ts';
import { ActionBar } from '../../ui/actions.tsx';
import { confirmFirst } from '../../ui/dialog.tsx';
import { Page } from '../../ui/layout.tsx';
import { ProjectFilter } from '../../ui/project-filter.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Audit } from './audit.tsx';
import { runningIn } from './stack-detail.tsx';
import { startActions } from './start-actions.tsx';
import { t } from './words.ts';
import { Work } from './work.tsx';
import { useWorkItems } from './work-items.ts';
import './processes.css';

export function ProcessesPage(): ReactNode {
  const tabs = useSubpage('processes', ['work', 'audit'], t);
  const scope = useScope();
  const query = useWorkItems();
  const running = (query.data ?? []).reduce(
    (count, item) => count + ('stack' in item ? runningIn(item.stack) : Number(item.group === 'groupJobs')),
    0,
  );
  const stopAll = () => confirmFirst(t.stopAllTitle(running), t.stopAllHint, t.stop, () => call('jobs.stopAll', scope));
  const tools = (
    <>
      <ProjectFilter />
      <ActionBar
        actions={[...startActions(), running > 0 && { label: t.stopAll, icon: OctagonX, danger: true, run: stopAll }]}
      />
    </>
  );
  return (
    <Page title={pageNames.processes} tabs={tabs} tools={tools}>
      {tabs.value === 'audit' ? <Audit /> : <Loaded query={query}>{(items) => <Work items={items} />}</Loaded>}
    </Page>
  );
}
