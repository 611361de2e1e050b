import { CircleCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { messageOf } from '../../../core/contract/errors.ts';
import { HOST_LABELS, type HostName } from '../../../core/contract/host-names.ts';
import type { HostStatus } from '../../../core/contract/hosts.ts';
import { isRead, type Settings } from '../../../core/contract/settings.ts';
import { call } from '../../data/bridge.ts';
import { useQuery } from '../../data/query.ts';
import { toggled, useSettings } from '../../data/settings.ts';
import { locale } from '../../language/language.ts';
import { Button } from '../../ui/button.tsx';
import { Switch } from '../../ui/fields.tsx';
import { HostMark } from '../../ui/host-mark.tsx';
import { Card, CardRow, Section } from '../../ui/layout.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Badge, Meta } from '../../ui/status.tsx';
import { proposeChange } from '../hosts/change-dialog.tsx';
import { hostStatus, useHosts } from '../hosts/status.ts';
import { ModelRow } from '../settings/model.tsx';
import { changeReading, setLearning } from '../settings/reading.tsx';
import { HistoryRow } from '../settings/rows.tsx';
import { Findings } from './findings.tsx';
import { Frame } from './frame.tsx';
import { Progress } from './progress.tsx';
import { t } from './words.ts';

interface HostRowProps {
  host: HostStatus;
  /** What is left to do after connecting it, or why that failed. */
  outcome: string | undefined;
  chosen: boolean;
  onChoose(chosen: boolean): unknown;
}

function HostRow({ host, outcome, chosen, onChoose }: HostRowProps): ReactNode {
  const { data: plan, error } = useQuery(
    'hosts.install',
    host.installed ? null : { host: host.host, dryRun: true },
    [],
  );
  const planned = !chosen ? (
    t.leftAlone
  ) : plan ? (
    <Meta parts={[t.files(plan.files.length), plan.writeBack && t.writesBack]} />
  ) : (
    '\u00a0'
  );
  const status =
    host.state === 'configured' ? { tone: 'good' as const, icon: CircleCheck, label: t.connected } : hostStatus(host);
  return (
    <CardRow
      icon={<HostMark host={host.host} />}
      title={host.label}
      hint={outcome ?? error?.message ?? ((!host.installed || !chosen) && planned)}
    >
      {host.installed ? (
        <Badge {...status} />
      ) : (
        <Button
          label={t.showChanges}
          fullLabel={`${t.showChanges}: ${host.label}`}
          variant="quiet"
          onPress={() => proposeChange(host, 'install')}
        />
      )}
      <Switch label={host.label} value={chosen} onChange={onChoose} />
    </CardRow>
  );
}

type Choice = Pick<Settings, 'excludedHosts' | 'historyDays'>;

function Welcome({ hosts, reload }: { hosts: HostStatus[]; reload(): void }): ReactNode {
  const settings = useSettings();
  // Until the first button is pressed the controls change nothing, and from then on they act at once.
  const [draft, setDraft] = useState<Choice | null>({
    excludedHosts: settings.excludedHosts,
    historyDays: settings.historyDays,
  });
  const [outcomes, setOutcomes] = useState<Partial<Record<HostName, string>>>({});
  const [showsFindings, setShowsFindings] = useState(false);
  const isOn = ({ host }: HostStatus) => (draft ? !draft.excludedHosts.includes(host) : isRead(settings, host));
  const chosen = hosts.filter(isOn);
  const wanted = chosen.filter(({ installed }) => !installed);
  const hasWork = wanted.length > 0 || (draft !== null && chosen.length > 0);
  // Without `chosenHosts`, finishing would choose every host.
  const finish = () => changeReading({ ...draft, chosenHosts: settings.chosenHosts, onboarded: true });

  function choose({ host, label }: HostStatus, on: boolean): unknown {
    if (!draft) return setLearning({ of: 'host', id: host, name: label }, on);
    return setDraft({ ...draft, excludedHosts: toggled(draft.excludedHosts, host, !on) });
  }

  async function start(): Promise<void> {
    const chosenHosts = [...new Set([...settings.chosenHosts, ...chosen.map(({ host }) => host)])];
    await changeReading({ ...draft, chosenHosts });
    setDraft(null);
    for (const { host } of wanted) {
      const outcome = await call('hosts.install', { host }).then(({ nextSteps }) => nextSteps.join(' '), messageOf);
      setOutcomes((others) => ({ ...others, [host]: outcome }));
      reload();
    }
  }

  function nextButton(): ReactNode {
    if (hasWork)
      return (
        <Button label={wanted.length > 0 ? t.connect(wanted.length) : t.start} variant="primary" onPress={start} />
      );
    if (chosen.length === 0) return <Button label={t.finish} variant="primary" onPress={finish} />;
    return <Button label={t.seeFindings} variant="primary" onPress={() => setShowsFindings(true)} />;
  }

  if (showsFindings) return <Findings finish={finish} />;
  // A host that could not be connected must not stand between the user and what was read.
  const skip = draft ? (
    <Button label={t.skip} variant="quiet" onPress={finish} />
  ) : (
    <Button label={t.seeFindings} variant="quiet" onPress={() => setShowsFindings(true)} />
  );
  const buttons = (
    <>
      {hasWork && skip}
      {nextButton()}
    </>
  );
  return (
    <Frame title={t.title} hint={t.pitch} buttons={buttons}>
      <Section title={t.found} hint={t.writes}>
        <Card>
          {hosts.length === 0 && (
            <CardRow title={t.none} hint={t.noneHint(new Intl.ListFormat(locale()).format(Object.values(HOST_LABELS)))}>
              <Button label={t.checkAgain} onPress={reload} />
            </CardRow>
          )}
          {hosts.map((host) => (
            <HostRow
              key={host.host}
              host={host}
              outcome={outcomes[host.host]}
              chosen={isOn(host)}
              onChoose={(on) => choose(host, on)}
            />
          ))}
        </Card>
      </Section>
      <Section title={t.history} hint={t.reads}>
        <Card>
          <HistoryRow
            value={(draft ?? settings).historyDays}
            onChange={(historyDays) => (draft ? setDraft({ ...draft, historyDays }) : changeReading({ historyDays }))}
          />
          <Progress />
          <ModelRow />
        </Card>
      </Section>
    </Frame>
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
