import { OctagonX } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSubpage } from '../../data/route.ts';
import { pageNames } from '../../language/common.ts';
import { ActionBar } from '../../ui/actions.tsx';
import { openDialog } from '../../ui/dialog.tsx';
import { Page } from '../../ui/layout.tsx';
import { ProjectFilter } from '../../ui/project-filter.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Audit } from './audit.tsx';
import { LostJobs } from './lost-jobs.tsx';
import { startActions } from './start-actions.tsx';
import { StopAllDialog, useLiveJobs } from './stopping.tsx';
import { t } from './words.ts';
import { Work } from './work.tsx';
import { useWorkItems } from './work-items.ts';
import './processes.css';

export function ProcessesPage(): ReactNode {
  const tabs = useSubpage('processes', ['work', 'audit'], t);
  const query = useWorkItems();
  const running = useLiveJobs().length;
  const stopAll = () => openDialog(<StopAllDialog />);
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
      <div className="banner">
        <LostJobs />
      </div>
      {tabs.value === 'audit' ? (
        <Audit />
      ) : (
        <Loaded query={query}>{(items) => <Work items={items} onEndReached={query.loadMore} />}</Loaded>
      )}
    </Page>
  );
}
