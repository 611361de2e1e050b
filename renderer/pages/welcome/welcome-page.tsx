import { CircleCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { messageOf } from '../../../core/contract/errors.ts';
import { HOST_LABELS, type HostName } from '../../../core/contract/host-names.ts';
import type { HostStatus } from '../../../core/contract/hosts.ts';
import { call } from '../../data/bridge.ts';
import { useQuery } from '../../data/query.ts';
import { changeSettings, toggled } from '../../data/settings.ts';
import icon from '../../icon.svg';
import { locale } from '../../language/language.ts';
import { Button } from '../../ui/button.tsx';
import { Switch } from '../../ui/fields.tsx';
import { HostMark } from '../../ui/host-mark.tsx';
import { Card, CardRow, Column, Section } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Badge, Meta, ProgressBar } from '../../ui/status.tsx';
import { proposeChange } from '../hosts/change-dialog.tsx';
import { hostStatus, useHosts } from '../hosts/status.ts';
import { LanguageSelect } from '../settings/general.tsx';
import { HistoryRow } from '../settings/rows.tsx';
import { t } from './words.ts';
import './welcome.css';

interface HostRowProps {
  host: HostStatus;
  /** What is left to do after connecting it, or why that failed. */
  outcome: string | undefined;
  chosen: boolean;
  onChoose(chosen: boolean): void;
}

function HostRow({ host, outcome, chosen, onChoose }: HostRowProps): ReactNode {
  const { data: plan, error } = useQuery(
    'hosts.install',
    host.installed ? null : { host: host.host, dryRun: true },
    [],
  );
  const planned = plan ? <Meta parts={[t.files(plan.files.length), plan.writeBack && t.writesBack]} /> : '\u00a0';
  const status =
    host.state === 'configured' ? { tone: 'good' as const, icon: CircleCheck, label: t.connected } : hostStatus(host);
  return (
    <CardRow
      icon={<HostMark host={host.host} />}
      title={host.label}
      hint={outcome ?? error?.message ?? (!host.installed && planned)}
    >
      {host.installed ? (
        <Badge {...status} />
      ) : (
        <>
          <Button
            label={t.showChanges}
            fullLabel={`${t.showChanges}: ${host.label}`}
            variant="quiet"
            onPress={() => proposeChange(host, 'install')}
          />
          <Switch label={host.label} value={chosen} onChange={onChoose} />
        </>
      )}
    </CardRow>
  );
}

function History(): ReactNode {
  const { progress, hosts = [] } = useQuery('observer.status', {}, ['observer', 'turns']).data ?? {};
  const total = (what: 'turns' | 'transcripts') => hosts.reduce((sum, host) => sum + host[what], 0);
  return (
    <Section title={t.history} hint={t.reads}>
      <Card>
        <HistoryRow />
        <CardRow title={t.read(total('turns'), total('transcripts'))}>
          {progress ? (
            <ProgressBar label={t.reading} share={progress.done / (progress.total || 1)} />
          ) : (
            progress === null && t.upToDate
          )}
        </CardRow>
      </Card>
    </Section>
  );
}

function Welcome({ hosts, reload }: { hosts: HostStatus[]; reload(): void }): ReactNode {
  const [declined, setDeclined] = useState<HostName[]>([]);
  const [outcomes, setOutcomes] = useState<Partial<Record<HostName, string>>>({});
  const wanted = hosts.filter(({ host, installed }) => !installed && !declined.includes(host));
  const finish = () => changeSettings({ onboarded: true });

  async function connect(): Promise<void> {
    for (const { host } of wanted) {
      const outcome = await call('hosts.install', { host }).then(({ nextSteps }) => nextSteps.join(' '), messageOf);
      setOutcomes((others) => ({ ...others, [host]: outcome }));
      reload();
    }
  }

  return (
    <>
      <Column width="narrow">
        <header className="welcome-head">
          <img src={icon} alt="" />
          <div>
            <h1>{t.title}</h1>
            <p className="muted">{t.pitch}</p>
          </div>
        </header>
        <Section title={t.found} hint={t.writes}>
          <Card>
            {hosts.length === 0 && (
              <CardRow
                title={t.none}
                hint={t.noneHint(new Intl.ListFormat(locale()).format(Object.values(HOST_LABELS)))}
              >
                <Button label={t.checkAgain} onPress={reload} />
              </CardRow>
            )}
            {hosts.map((host) => (
              <HostRow
                key={host.host}
                host={host}
                outcome={outcomes[host.host]}
                chosen={!declined.includes(host.host)}
                onChoose={(chosen) => setDeclined(toggled(declined, host.host, !chosen))}
              />
            ))}
          </Card>
        </Section>
        <History />
      </Column>
      <footer className="welcome-foot">
        <div className="row">
          <LanguageSelect filter />
          <span className="grow" />
          {wanted.length > 0 && <Button label={t.skip} variant="quiet" onPress={finish} />}
          <Button
            label={wanted.length > 0 ? t.connect(wanted.length) : t.finish}
            variant="primary"
            onPress={wanted.length > 0 ? connect : finish}
          />
        </div>
      </footer>
    </>
  );
}

export function WelcomePage(): ReactNode {
  const query = useHosts();
  return (
    <Loaded query={query}>
      {({ hosts }) => <Welcome hosts={hosts.filter(({ state }) => state !== 'not-found')} reload={query.reload} />}
    </Loaded>
  );
}
