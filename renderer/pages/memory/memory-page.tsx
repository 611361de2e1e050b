import type { ReactNode } from 'react';
import { useSubpage } from '../../data/route.ts';
import { pageNames } from '../../language/common.ts';
import { ActionBar } from '../../ui/actions.tsx';
import { Page } from '../../ui/layout.tsx';
import { ProjectFilter } from '../../ui/project-filter.tsx';
import { Browse } from './browse.tsx';
import { Duplicates } from './duplicates.tsx';
import { newNoteAction } from './note-dialogs.tsx';
import { NotesWithSecrets } from './secrets.tsx';
import { t } from './words.ts';
import './memory.css';

export function MemoryPage(): ReactNode {
  const tabs = useSubpage('memory', ['browse', 'duplicates'], t);
  const tools = (
    <>
      <NotesWithSecrets />
      <ProjectFilter />
      <ActionBar actions={[newNoteAction()]} />
    </>
  );
  return (
    <Page title={pageNames.memory} tabs={tabs} tools={tools}>
      {tabs.value === 'duplicates' ? <Duplicates /> : <Browse />}
    </Page>
  );
}
