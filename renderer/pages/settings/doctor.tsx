import { CircleAlert, CircleCheck, CircleX, Copy } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { messageOf } from '../../../core/contract/errors.ts';
import type { Diagnosis, Finding } from '../../../core/contract/hosts.ts';
import type { Input } from '../../../core/contract/operations.ts';
import { call } from '../../data/bridge.ts';
import { useQuery } from '../../data/query.ts';
import { navigate } from '../../data/route.ts';
import { common } from '../../language/common.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog, openDialog } from '../../ui/dialog.tsx';
import { Card, CardRow } from '../../ui/layout.tsx';
import { Failed, Loaded } from '../../ui/states.tsx';
import { Notice, StatusIcon } from '../../ui/status.tsx';
import { copyText, toast } from '../../ui/toast.tsx';
import { FileChanges } from '../hosts/change-dialog.tsx';
import { t } from './words.ts';

const LOOKS = {
  error: { tone: 'bad', icon: CircleX },
  warning: { tone: 'warn', icon: CircleAlert },
  ok: { tone: 'good', icon: CircleCheck },
} as const;

type Examine = (input?: Input<'hosts.doctor'>) => Promise<void>;

function act({ action, host }: Finding, examine: Examine): unknown {
  if (action === 'clean-up') return examine({ cleanUp: true });
  if (action === 'start-observer') return call('observer.start', {}).then(() => examine());
  // A host's files change only after its diff has been shown.
  return host ? navigate('hosts', host) : examine({ repair: true });
}

function Findings({ diagnosis, examine }: { diagnosis: Diagnosis; examine: Examine }): ReactNode {
  const findings = Object.keys(LOOKS).flatMap((level) =>
    diagnosis.findings.filter((finding) => finding.level === level),
  );
  const faults = findings.filter(({ level }) => level !== 'ok').length;
  const report = [
    `Mio ${diagnosis.version}`,
    ...findings.map(({ level, title, detail }) => `${level}: ${title}: ${detail}`),
  ];
  return (
    <div className="stack">
      <div className="row">
        <h2 className="grow">{faults === 0 ? t.healthy : t.faults(faults)}</h2>
        <Button label={t.copyReport} icon={Copy} iconOnly variant="quiet" onPress={() => copyText(report.join('\n'))} />
        <Button label={t.checkAgain} onPress={examine} />
      </div>
      <Card>
        {findings.map((finding) => (
          <CardRow
            key={finding.id}
            icon={<StatusIcon {...LOOKS[finding.level]} label={t[finding.level]} />}
            title={finding.title}
            hint={<span className="verbatim">{[finding.detail, finding.fix].filter(Boolean).join('\n')}</span>}
          >
            {finding.action && <Button label={t[finding.action]} onPress={() => act(finding, examine)} />}
          </CardRow>
        ))}
      </Card>
    </div>
  );
}

function UninstallDialog({ examine }: { examine: Examine }): ReactNode {
  const preview = useQuery('hosts.uninstallAll', { dryRun: true }, []);

  async function uninstall(): Promise<void> {
    const { failures, message } = await call('hosts.uninstallAll', {});
    await examine();
    if (failures.length > 0) throw new Error(failures.map((failure) => failure.message).join('\n'));
    toast(message);
  }

  return (
    <FormDialog
      wide
      danger
      title={t.uninstall}
      description={t.uninstallHint}
      submitLabel={common.remove}
      onSubmit={uninstall}
    >
      <Loaded query={preview}>
        {({ hosts }) => hosts.map((change) => <FileChanges key={change.host} change={change} />)}
      </Loaded>
    </FormDialog>
  );
}

export function Doctor(): ReactNode {
  const [result, setResult] = useState<Diagnosis | string>();
  const [examine] = useState<Examine>(
    () =>
      (input = {}) =>
        call('hosts.doctor', input).catch(messageOf).then(setResult),
  );
  useEffect(() => void examine(), [examine]);
  if (result === undefined) return <Notice>{t.checking}</Notice>;
  if (typeof result === 'string') return <Failed message={result} onRetry={examine} />;
  return (
    <>
      <Findings diagnosis={result} examine={examine} />
      <Card>
        <CardRow title={t.uninstall} hint={t.uninstallHint}>
          <Button label={`${common.remove}…`} onPress={() => openDialog(<UninstallDialog examine={examine} />)} />
        </CardRow>
      </Card>
    </>
  );
}
