import { type ReactNode, useState } from 'react';
import type { Backup, ImportedSetting } from '../../../core/contract/data.ts';
import { call } from '../../data/bridge.ts';
import { useProjects } from '../../data/projects.ts';
import { refresh, useQuery } from '../../data/query.ts';
import { common } from '../../language/common.ts';
import { formatBytes, formatExactTime } from '../../language/format.ts';
import { Button } from '../../ui/button.tsx';
import { confirmFirst, FormDialog, openDialog } from '../../ui/dialog.tsx';
import { Checkbox, optionsOf, PathField, SelectField, useForm } from '../../ui/fields.tsx';
import { Card, CardRow, Code, FirstRows, Section } from '../../ui/layout.tsx';
import { projectOptions } from '../../ui/project-filter.tsx';
import { toast } from '../../ui/toast.tsx';
import { t } from './words.ts';

const EXTENTS = ['everything', 'notesOnly', 'markdown'] as const;

function ExportDialog(): ReactNode {
  const projects = projectOptions(useProjects());
  const [{ extent, project, path: given, overwrite }, field] = useForm({
    extent: 'everything' as (typeof EXTENTS)[number],
    project: '',
    path: '',
    overwrite: false,
  });
  const isMarkdown = extent === 'markdown' || /\.md$/i.test(given.trim());

  async function save(): Promise<void> {
    const { exported, path } = await call('data.export', {
      path: given.trim(),
      overwrite,
      project: project || undefined,
      notesOnly: extent === 'notesOnly',
      format: isMarkdown ? 'markdown' : 'jsonl',
    });
    toast(t.exported(exported, path));
  }

  return (
    <FormDialog title={t.export} submitLabel={t.export} onSubmit={save}>
      <div className="fields">
        <SelectField
          label={t.exportWhat}
          options={optionsOf(EXTENTS, t)}
          {...field('extent')}
          value={isMarkdown ? 'markdown' : extent}
        />
        <SelectField<string>
          label={common.project}
          options={[['', common.allProjects], ...projects]}
          {...field('project')}
        />
      </div>
      {extent === 'everything' && !isMarkdown && <p className="small muted">{t.holdsTurns}</p>}
      <PathField
        kind="new-file"
        label={t.path}
        placeholder={isMarkdown ? '~/mio.md' : '~/mio.jsonl'}
        required
        autoFocus
        {...field('path')}
      />
      <Checkbox label={t.overwrite} {...field('overwrite')} />
    </FormDialog>
  );
}

function settingRemark({ name, exported, taken }: ImportedSetting): string {
  const label = { historyDays: t.history, turnRetentionDays: t.keepTurns, paused: t.paused, observing: t.observing }[
    name
  ];
  const value = typeof exported === 'number' ? t.days(exported) : exported ? t.switchedOn : t.switchedOff;
  return (taken ? t.settingTaken : t.settingLeft)(label, value);
}

async function importFrom(path: string | undefined): Promise<void> {
  const { imported, skipped, problems, keptOut, settings = [] } = await call('data.import', { path });
  const remarks = [
    ...(keptOut ? [t.importKeptOut(keptOut)] : []),
    ...settings.map(settingRemark),
    ...(problems.length > 0 ? [t.importProblems] : []),
  ];
  if (remarks.length === 0) return toast(t.imported(imported, skipped));
  openDialog(
    <FormDialog wide title={t.imported(imported, skipped)}>
      {remarks.map((remark) => (
        <p key={remark}>{remark}</p>
      ))}
      {problems.length > 0 && (
        <Code>{problems.map(({ file, line, message }) => `${file}:${line}: ${message}`).join('\n')}</Code>
      )}
    </FormDialog>,
  );
}

function ImportDialog(): ReactNode {
  const [path, setPath] = useState('');
  const [kind, setKind] = useState<'file' | 'folder'>('file');

  return (
    <FormDialog
      title={t.import}
      description={t.importHint}
      submitLabel={t.import}
      onSubmit={() => importFrom(path.trim())}
    >
      <SelectField label={t.source} options={optionsOf(['file', 'folder'], t)} value={kind} onChange={setKind} />
      <PathField kind={kind} label={t.path} name="path" required autoFocus value={path} onChange={setPath} />
    </FormDialog>
  );
}

function whyMade(reason: string): string {
  if (reason.startsWith('before-format')) return t.beforeUpgrade;
  return (
    { daily: t.dailyBackup, misdated: t.misdatedBackup, manual: t.manualBackup, 'before-restore': t.beforeRestore }[
      reason
    ] ?? reason
  );
}

function BackupRow({ backup: { path, reason, createdAt, bytes } }: { backup: Backup }): ReactNode {
  const when = formatExactTime(createdAt);

  async function restore(): Promise<void> {
    await call('data.restore', { path });
    refresh();
    toast(t.restored);
  }

  return (
    <CardRow title={when} hint={whyMade(reason)}>
      {formatBytes(bytes)}
      <Button
        label={t.restore}
        fullLabel={`${t.restore} ${when}`}
        onPress={() => confirmFirst(t.restoreTitle(when), t.restoreHint, t.restore, restore)}
      />
    </CardRow>
  );
}

/** Shown only where mio-agent-runtime has left its files. */
function OldHomeRow(): ReactNode {
  const { data, reload } = useQuery('evolution.status', {}, []);
  if (!data?.hasOldHome) return null;
  const { healthy, summary, problems } = data;
  const hint = healthy
    ? t.oldComplete(summary.legacy)
    : t.oldMissing(summary.toCreate + summary.conflicts, problems.length);
  return (
    <CardRow title={t.oldHome} hint={hint}>
      {!healthy && <Button label={t.import} onPress={() => importFrom(undefined).then(reload)} />}
    </CardRow>
  );
}

export function Data(): ReactNode {
  const { data, error, reload } = useQuery('data.backups', {}, []);

  async function backUp(): Promise<void> {
    await call('data.backup', {});
    reload();
    toast(t.backedUp);
  }

  return (
    <>
      <Section title={t.moving}>
        <Card>
          <CardRow title={t.export} hint={t.exportHint}>
            <Button label={`${t.export}…`} onPress={() => openDialog(<ExportDialog />)} />
          </CardRow>
          <CardRow title={t.import} hint={t.importHint}>
            <Button label={`${t.import}…`} onPress={() => openDialog(<ImportDialog />)} />
          </CardRow>
          <OldHomeRow />
        </Card>
      </Section>
      <Section title={t.backups} hint={t.backupsHint} tools={<Button label={t.backUp} onPress={backUp} />}>
        {(data || error) && (
          <Card>
            {!data?.backups.length && (
              <CardRow title={<span className="muted">{error?.message ?? t.noBackups}</span>} />
            )}
            <FirstRows rows={(data?.backups ?? []).map((backup) => <BackupRow key={backup.path} backup={backup} />)} />
          </Card>
        )}
      </Section>
    </>
  );
}
