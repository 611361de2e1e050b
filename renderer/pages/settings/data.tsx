import { type ReactNode, useState } from 'react';
import type { Backup } from '../../../core/contract/data.ts';
import { call } from '../../data/bridge.ts';
import { refresh, useQuery } from '../../data/query.ts';
import { formatBytes, formatDateTime } from '../../language/format.ts';
import { Button } from '../../ui/button.tsx';
import { confirmFirst, FormDialog, openDialog } from '../../ui/dialog.tsx';
import { Checkbox, optionsOf, PathField, SelectField, useForm } from '../../ui/fields.tsx';
import { Card, CardRow, Code, FirstRows, Section } from '../../ui/layout.tsx';
import { toast } from '../../ui/toast.tsx';
import { t } from './words.ts';

function ExportDialog(): ReactNode {
  const [values, field] = useForm({ path: '', overwrite: false });
  const save = async () => toast(t.exported((await call('data.export', values)).exported));
  return (
    <FormDialog title={t.export} description={t.exportHint} submitLabel={t.export} onSubmit={save}>
      <PathField kind="new-file" label={t.path} required autoFocus {...field('path')} />
      <Checkbox label={t.overwrite} {...field('overwrite')} />
    </FormDialog>
  );
}

async function importFrom(path: string | undefined): Promise<void> {
  const { imported, skipped, problems } = await call('data.import', { path });
  if (problems.length === 0) return toast(t.imported(imported, skipped));
  openDialog(
    <FormDialog wide title={t.imported(imported, skipped)} description={t.importProblems}>
      <Code>{problems.map(({ file, line, message }) => `${file}:${line}: ${message}`).join('\n')}</Code>
    </FormDialog>,
  );
}

function ImportDialog(): ReactNode {
  const [path, setPath] = useState('');
  const [kind, setKind] = useState<'file' | 'folder'>('file');

  return (
    <FormDialog title={t.import} description={t.importHint} submitLabel={t.import} onSubmit={() => importFrom(path)}>
      <SelectField label={t.source} options={optionsOf(['file', 'folder'], t)} value={kind} onChange={setKind} />
      <PathField kind={kind} label={t.path} required autoFocus value={path} onChange={setPath} />
    </FormDialog>
  );
}

function BackupRow({ backup: { path, createdAt, bytes } }: { backup: Backup }): ReactNode {
  const when = formatDateTime(createdAt);

  async function restore(): Promise<void> {
    await call('data.restore', { path });
    refresh();
    toast(t.restored);
  }

  return (
    <CardRow title={when}>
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
