import type { ReactNode } from 'react';
import { useSubpage } from '../../data/route.ts';
import { pageNames } from '../../language/common.ts';
import { ActionBar } from '../../ui/actions.tsx';
import { Page } from '../../ui/layout.tsx';
import { ProjectFilter } from '../../ui/project-filter.tsx';
import { Browse } from './browse.tsx';
import { Duplicates } from './duplicates.tsx';
import { learnAction } from './learn-dialogs.tsx';
import { Learned } from './learned.tsx';
import { newNoteAction } from './note-dialogs.tsx';
import { NotesWithSecrets } from './secrets.tsx';
import { TeamNotes } from './sharing.tsx';
import { t } from './words.ts';
import './memory.css';

const TABS = { learned: Learned, browse: Browse, duplicates: Duplicates };

export function MemoryPage(): ReactNode {
  const tabs = useSubpage('memory', ['learned', 'browse', 'duplicates'], t, 'browse');
  const Tab = TABS[tabs.value];
  const tools = (
    <>
      <NotesWithSecrets />
      <TeamNotes />
      <ProjectFilter />
      <ActionBar actions={[tabs.value === 'learned' && learnAction(), newNoteAction()]} />
    </>
  );
  return (
    <Page title={pageNames.memory} tabs={tabs} tools={tools}>
      <Tab />
    </Page>
  );
}
