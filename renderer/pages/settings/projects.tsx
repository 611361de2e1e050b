import { FileText, Folder, Merge, Pencil } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Project } from '../../../core/contract/projects.ts';
import { call } from '../../data/bridge.ts';
import { useProjects } from '../../data/projects.ts';
import { useQuery } from '../../data/query.ts';
import { navigate } from '../../data/route.ts';
import { changeSettings, useSettings } from '../../data/settings.ts';
import { common } from '../../language/common.ts';
import { ActionMenu } from '../../ui/actions.tsx';
import { Button } from '../../ui/button.tsx';
import { FormDialog, openDialog } from '../../ui/dialog.tsx';
import { SelectField, TextField, useForm } from '../../ui/fields.tsx';
import { Card, CardRow } from '../../ui/layout.tsx';
import { projectOptions } from '../../ui/project-filter.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Notice } from '../../ui/status.tsx';
import { toast } from '../../ui/toast.tsx';
import { forgetAction } from '../memory/record-actions.tsx';
import { t as reading } from './reading-words.ts';
import { Exclusions } from './rows.tsx';
import { t } from './words.ts';

function RenameDialog({ project }: { project: Project }): ReactNode {
  const [{ name }, field] = useForm({ name: project.name });
  const renameTo = (newName: string) => call('projects.rename', { project: project.id, name: newName });
  const rename = () => renameTo(name).then(() => toast(t.renamed(project.name), () => renameTo(project.name)));
  return (
    <FormDialog title={t.renameTitle(project.name)} disabled={!name.trim()} onSubmit={rename}>
      <TextField label={common.name} required autoFocus {...field('name')} />
    </FormDialog>
  );
}

function MergeDialog({ project }: { project: Project }): ReactNode {
  const others = projectOptions(useProjects()).filter(([id]) => id !== project.id);
  const [into, setInto] = useState('');
  const joinsExcluded = useSettings().excludedProjects.filter((id) => id === project.id || id === into).length === 1;
  const merge = () => call('projects.merge', { from: project.id, into });
  return (
    <FormDialog
      danger
      title={t.mergeTitle(project.name)}
      description={t.mergeHint}
      submitLabel={t.mergeLabel}
      disabled={!into}
      onSubmit={merge}
    >
      <SelectField label={t.mergeInto} options={[['', common.browse], ...others]} value={into} onChange={setInto} />
      {into && joinsExcluded && <Notice tone="warn">{reading.mergeExcluded}</Notice>}
    </FormDialog>
  );
}

function WriteBackDialog({ project }: { project: Project }): ReactNode {
  const { [project.id]: own, ...others } = useSettings().writeBackProjects;
  const [choice, setChoice] = useState(`${own ?? ''}`);
  const save = () =>
    changeSettings({ writeBackProjects: choice ? { ...others, [project.id]: choice === 'true' } : others });
  return (
    <FormDialog title={project.name} onSubmit={save}>
      <SelectField<string>
        label={t.writeBackTitle}
        options={[
          ['', t.byHostSetting],
          ['true', t.always],
          ['false', common.never],
        ]}
        value={choice}
        onChange={setChoice}
      />
    </FormDialog>
  );
}

function ProjectRow({ project, alone }: { project: Project; alone: boolean }): ReactNode {
  const { id, name, roots } = project;
  return (
    <CardRow title={name} hint={<span className="verbatim clamp">{roots.join('\n') || t.noFolder}</span>}>
      <Exclusions of="project" id={id} name={name} excludedWith={project.excludedWith} />
      <ActionMenu
        actions={[
          { label: t.rename, icon: Pencil, run: () => openDialog(<RenameDialog project={project} />) },
          !alone && { label: t.merge, icon: Merge, run: () => openDialog(<MergeDialog project={project} />) },
          { label: t.writeBack, icon: FileText, run: () => openDialog(<WriteBackDialog project={project} />) },
          { ...forgetAction([id], () => {}, t.forgetProject(name)), keys: undefined },
        ]}
      />
    </CardRow>
  );
}

export function Projects(): ReactNode {
  return (
    <Loaded query={useQuery('projects.list', {}, ['projects'])}>
      {({ projects }) =>
        projects.length === 0 ? (
          <Empty icon={Folder} title={t.noProjects} hint={t.noProjectsHint}>
            <Button label={t.seeHosts} onPress={() => navigate('hosts')} />
          </Empty>
        ) : (
          <Card>
            {projects.map((project) => (
              <ProjectRow key={project.id} project={project} alone={projects.length === 1} />
            ))}
          </Card>
        )
      }
    </Loaded>
  );
}
