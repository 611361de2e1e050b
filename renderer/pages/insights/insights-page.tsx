import { type ReactNode, useState } from 'react';
import type { Period } from '../../../core/contract/insight-fields.ts';
import { useSubpage } from '../../data/route.ts';
import { pageNames } from '../../language/common.ts';
import { ActionBar } from '../../ui/actions.tsx';
import { optionsOf, Select } from '../../ui/fields.tsx';
import { Page } from '../../ui/layout.tsx';
import { ProjectFilter } from '../../ui/project-filter.tsx';
import { Activity } from './activity.tsx';
import { Ask } from './ask.tsx';
import { Ideas, newIdeasAction } from './ideas.tsx';
import { Sharing } from './sharing.tsx';
import { Suggestions } from './suggestions.tsx';
import { periodNames, t } from './words.ts';
import './insights.css';

export function InsightsPage(): ReactNode {
  const tabs = useSubpage('insights', ['activity', 'suggestions', 'sharing', 'ideas', 'ask'], t);
  const [period, setPeriod] = useState<Period>('30d');
  const views = {
    activity: <Activity period={period} />,
    suggestions: <Suggestions period={period} />,
    sharing: <Sharing period={period} />,
    ideas: <Ideas />,
    ask: <Ask />,
  };
  const periods = optionsOf(['30d', '7d', '24h', '5h', 'all'], periodNames);
  const tools = (
    <>
      {tabs.value !== 'ideas' && tabs.value !== 'ask' && (
        <Select filter label={t.period} value={period} options={periods} onChange={setPeriod} />
      )}
      <ProjectFilter />
      {tabs.value === 'ideas' && <ActionBar actions={[newIdeasAction()]} />}
    </>
  );
  return (
    <Page title={pageNames.insights} tabs={tabs} tools={tools}>
      {views[tabs.value]}
    </Page>
  );
}
