import { type ReactNode, useState } from 'react';
import type { HostChange, HostStatus } from '../../../core/contract/hosts.ts';
import { call } from '../../data/bridge.ts';
import { refresh, useQuery } from '../../data/query.ts';
import { FormDialog, openDialog } from '../../ui/dialog.tsx';
import { Diff } from '../../ui/diff.tsx';
import { Checkbox } from '../../ui/fields.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Badge, Notice } from '../../ui/status.tsx';
import { toast } from '../../ui/toast.tsx';
import { fileActions, t } from './words.ts';

const OPERATIONS = { install: 'hosts.install', repair: 'hosts.repair', remove: 'hosts.uninstall' } as const;
type Change = keyof typeof OPERATIONS;

export function FileChanges({ change }: { change: HostChange }): ReactNode {
  if (change.files.length === 0) return <p className="muted">{t.nothingChanges}</p>;
  return change.files.map(({ path, action, diff }) => (
    <Diff key={path} title={path} patch={diff} badge={<Badge label={fileActions[action]} />} />
  ));
}

function showResult(title: string, steps: string[]): void {
  if (steps.length === 0) toast(title);
  else {
    openDialog(
      <FormDialog title={title} description={t.nextSteps}>
        {steps.map((step) => (
          <Notice key={step}>{step}</Notice>
        ))}
      </FormDialog>,
    );
  }
}

function ChangeDialog({ host: { host, label }, change }: { host: HostStatus; change: Change }): ReactNode {
  const [choices, setChoices] = useState<{ approve?: boolean; writeBack?: boolean }>({});
  const preview = useQuery(OPERATIONS[change], { host, ...choices, dryRun: true }, ['hosts'], { keep: true });
  const planned = change === 'install' && preview.data && 'approve' in preview.data && { ...preview.data, ...choices };

  async function apply(): Promise<void> {
    const { changed, nextSteps } = await call(OPERATIONS[change], { host, ...choices });
    refresh(['hosts']);
    showResult(changed || change !== 'repair' ? t[`${change}Done`](label) : t.repairUnchanged(label), nextSteps);
  }

  return (
    <FormDialog
      wide
      title={t[`${change}Title`](label)}
      description={t.preview}
      submitLabel={t[change]}
      danger={change === 'remove'}
      disabled={!preview.data}
      onSubmit={apply}
    >
      {planned && (
        <div className="fields">
          {(['approve', 'writeBack'] as const)
            .filter((choice) => choice !== 'approve' || planned.canApprove)
            .map((choice) => (
              <Checkbox
                key={choice}
                label={t[choice]}
                hint={t[`${choice}Hint`]}
                value={planned[choice]}
                onChange={(value) => setChoices({ ...choices, [choice]: value })}
              />
            ))}
        </div>
      )}
      <Loaded query={preview}>{(result) => <FileChanges change={result} />}</Loaded>
    </FormDialog>
  );
}

/** Shows the diff, and makes the change once the user agrees. */
export function proposeChange(host: HostStatus, change: Change): void {
  openDialog(<ChangeDialog host={host} change={change} />);
}
