import { Share2, Users } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { SharingRepository } from '../../../core/contract/sharing.ts';
import { call } from '../../data/bridge.ts';
import { useProjects, useScope } from '../../data/projects.ts';
import { useQuery } from '../../data/query.ts';
import { common } from '../../language/common.ts';
import { counted } from '../../language/format.ts';
import { defineWords } from '../../language/language.ts';
import type { Action } from '../../ui/actions.tsx';
import { Button } from '../../ui/button.tsx';
import { FormDialog, openDialog } from '../../ui/dialog.tsx';
import { Checkbox, SelectField } from '../../ui/fields.tsx';
import { Card, CardRow } from '../../ui/layout.tsx';
import { projectOptions } from '../../ui/project-filter.tsx';
import { Notice } from '../../ui/status.tsx';
import { toast } from '../../ui/toast.tsx';

const t = defineWords({
  share: ['Share with the team', '与团队共享'],
  shareLabel: ['Share', '共享'],
  shareHint: [
    'Each note becomes a file under .mio/notes/ in the repository, for you to commit. Sources and pins stay out.',
    '每条笔记会写成仓库 .mio/notes/ 下的一个文件，由你提交。来源和置顶不会写入。',
  ],
  overwrite: ['Replace files that were changed since', '覆盖此后被改动过的文件'],
  wrote: [
    (count: number) => `${counted(count, 'note')} in .mio/notes/`,
    (count: number) => `${count} 条笔记已在 .mio/notes/ 中`,
  ],
  teamNotes: ['Team notes', '团队笔记'],
  reviewTeamNotes: ['Review team notes', '查看团队笔记'],
  trustHint: [
    'Notes in a repository can be searched at once. Once you trust it, they and all later ones also reach agents unasked.',
    '仓库中的笔记可以立即搜索。信任该仓库后，这些笔记及以后新增的笔记还会主动提供给智能体。',
  ],
  trust: ['Trust', '信任'],
  untrust: ['Stop trusting', '取消信任'],
});

interface Shareable {
  id: string;
  projectId?: string | null;
}

function ShareDialog({ notes }: { notes: Shareable[] }): ReactNode {
  const options = projectOptions(useProjects().filter(({ roots }) => roots.length > 0));
  const [chosen, setChosen] = useState(useScope().project);
  const [overwrite, setOverwrite] = useState(false);
  const needsPlace = notes.some(({ projectId }) => !projectId);
  const project = needsPlace ? (chosen ?? options[0]?.[0]) : undefined;

  async function share(): Promise<void> {
    const { files } = await call('share.write', { ids: notes.map(({ id }) => id), project, overwrite });
    toast(t.wrote(files.length));
  }

  return (
    <FormDialog title={t.share} description={t.shareHint} submitLabel={t.shareLabel} onSubmit={share}>
      {needsPlace && (
        <SelectField label={common.project} options={options} value={project ?? ''} onChange={setChosen} />
      )}
      <Checkbox label={t.overwrite} value={overwrite} onChange={setOverwrite} />
    </FormDialog>
  );
}

export function shareAction(notes: Shareable[]): Action {
  return { label: t.share, icon: Share2, run: () => openDialog(<ShareDialog notes={notes} />) };
}

function useRepositories(): SharingRepository[] {
  return useQuery('share.status', useScope(), ['memory']).data?.repositories ?? [];
}

function Repository({ project, root, trusted, notes, problems }: SharingRepository): ReactNode {
  const toggle = () => call('share.trust', { project: root, trusted: !trusted });
  return (
    <>
      <Card>
        <CardRow title={project} hint={root}>
          <Button label={trusted ? t.untrust : t.trust} onPress={toggle} />
        </CardRow>
        {notes.map(({ file, content }) => (
          <CardRow key={file} title={content} hint={file.slice(root.length + 1)} />
        ))}
      </Card>
      {problems.map((problem) => (
        <Notice key={problem} tone="warn">
          {problem}
        </Notice>
      ))}
    </>
  );
}

function TeamNotesDialog(): ReactNode {
  return (
    <FormDialog wide title={t.teamNotes} description={t.trustHint}>
      {useRepositories().map((repository) => (
        <Repository key={repository.root} {...repository} />
      ))}
    </FormDialog>
  );
}

/** Shows only where a repository has shared notes. */
export function TeamNotes(): ReactNode {
  const repositories = useRepositories();
  if (repositories.length === 0) return null;
  const needsLook = repositories.some(({ trusted, problems }) => !trusted || problems.length > 0);
  const label = needsLook ? t.reviewTeamNotes : t.teamNotes;
  return <Button label={label} icon={Users} onPress={() => openDialog(<TeamNotesDialog />)} />;
}
