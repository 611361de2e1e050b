import type { ReactNode } from 'react';
import { useSubpage } from '../../data/route.ts';
import { pageNames } from '../../language/common.ts';
import { Column, Page } from '../../ui/layout.tsx';
import { Commands } from './commands.tsx';
import { Data } from './data.tsx';
import { Doctor } from './doctor.tsx';
import { General } from './general.tsx';
import { Notifications } from './notifications.tsx';
import { Privacy } from './privacy.tsx';
import { Projects } from './projects.tsx';
import { Sync } from './sync.tsx';
import { tabNames } from './words.ts';
import './settings.css';

const VIEWS = {
  general: General,
  privacy: Privacy,
  projects: Projects,
  commands: Commands,
  notifications: Notifications,
  sync: Sync,
  data: Data,
  doctor: Doctor,
};

export function SettingsPage(): ReactNode {
  const tabs = useSubpage(
    'settings',
    ['general', 'privacy', 'projects', 'commands', 'notifications', 'sync', 'data', 'doctor'],
    tabNames,
  );
  const View = VIEWS[tabs.value];
  return (
    <Page title={pageNames.settings} tabs={tabs}>
      <Column width="narrow">
        <View />
      </Column>
    </Page>
  );
}
