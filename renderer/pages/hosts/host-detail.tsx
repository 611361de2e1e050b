import { AlarmClock, CircleCheck, CircleDashed, Plug, Unplug, Wrench } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { HostStatus } from '../../../core/contract/hosts.ts';
import { call } from '../../data/bridge.ts';
import { useQuery } from '../../data/query.ts';
import { setListed, useSettings } from '../../data/settings.ts';
import { common } from '../../language/common.ts';
import { ActionBar } from '../../ui/actions.tsx';
import { Switch } from '../../ui/fields.tsx';
import { recoverFocus } from '../../ui/focus.ts';
import { Card, CardRow, Column, DetailBar, Facts, Section } from '../../ui/layout.tsx';
import { Badge, Meta, Notice, StatusIcon, Time } from '../../ui/status.tsx';
import { toast } from '../../ui/toast.tsx';
import { learnsFrom, setLearning } from '../settings/reading.tsx';
import { proposeChange } from './change-dialog.tsx';
import { hostStatus } from './status.ts';
import { stateHints, t, wakeHints } from './words.ts';

const tick = (done: unknown) =>
  done ? (
    <StatusIcon tone="good" icon={CircleCheck} label={t.yes} />
  ) : (
    <StatusIcon tone="plain" icon={CircleDashed} label={t.no} />
  );

const seen = (what: string, at: string | null) =>
  at && (
    <>
      {what}: <Time at={at} />
    </>
  );

/** Three separate facts, each observed and none implied by another. */
function Evidence({ host }: { host: HostStatus }): ReactNode {
  const { installed, installedAt, seenAt, wake } = host;
  const ability = useQuery('wakes.abilities', {}, ['wakes']).data?.hosts.find((other) => other.host === host.host);
  return (
    <Card>
      <CardRow
        icon={tick(installed && host.problems.length === 0)}
        title={t.configured}
        hint={<code>{host.configPath}</code>}
      >
        {installedAt ? <Time at={installedAt} /> : !installed && t.notYet}
      </CardRow>
      <CardRow
        icon={tick(seenAt)}
        title={t.seenWorking}
        hint={seenAt && <Meta parts={[seen(t.tools, host.mcpSeenAt), seen(t.hooks, host.hookSeenAt)]} />}
      >
        {seenAt ? <Time at={seenAt} /> : t.notYet}
      </CardRow>
      <CardRow icon={tick(wake.confirmedAt)} title={t.canWake} hint={ability && wakeHints[ability.route]}>
        {wake.confirmedAt ? <Time at={wake.confirmedAt} /> : wake.canWake ? t.notConfirmed : t.no}
      </CardRow>
    </Card>
  );
}

function Sharing({ host: { host, label } }: { host: HostStatus }): ReactNode {
  const subject = { of: 'host', id: host, name: label } as const;
  const settings = useSettings();
  const switches = [
    { word: 'inject', list: 'silentHosts', listed: false },
    { word: 'writeBack', list: 'writeBackHosts', listed: true },
  ] as const;
  return (
    <Section title={t.sharing}>
      <Card>
        <CardRow title={t.read} hint={t.readHint}>
          <Switch label={t.read} value={learnsFrom(settings, subject)} onChange={(on) => setLearning(subject, on)} />
        </CardRow>
        {switches.map(({ word, list, listed }) => (
          <CardRow key={word} title={t[word]} hint={t[`${word}Hint`]}>
            <Switch
              label={t[word]}
              value={settings[list].includes(host) === listed}
              onChange={(on) => setListed(list, host, on === listed)}
            />
          </CardRow>
        ))}
      </Card>
    </Section>
  );
}

async function testWake({ host, label }: HostStatus): Promise<void> {
  const { confirmed, message } = await call('wakes.test', { host });
  if (!confirmed) throw new Error(message);
  toast(t.wakeHeard(label));
}

export function HostDetail({ host }: { host: HostStatus }): ReactNode {
  const { state, installed } = host;
  // Install and Repair go away once they have done their work.
  useEffect(() => void (state && recoverFocus()), [state]);
  const warnings = [host.approval, ...host.warnings, host.suggestWriteBack && t.suggestWriteBack];
  return (
    <>
      <DetailBar title={host.label} badge={<Badge {...hostStatus(host)} />}>
        <ActionBar
          primary={state === 'available' || state === 'needs-repair'}
          actions={[
            state === 'needs-repair' && { label: t.repair, icon: Wrench, run: () => proposeChange(host, 'repair') },
            !installed &&
              state !== 'needs-repair' && { label: t.install, icon: Plug, run: () => proposeChange(host, 'install') },
            installed && host.wake.canWake && { label: t.testWake, icon: AlarmClock, run: () => testWake(host) },
            installed && { label: t.remove, icon: Unplug, danger: true, run: () => proposeChange(host, 'remove') },
          ]}
        />
      </DetailBar>
      <Column>
        <div className="stack">
          <p className="muted">{stateHints[state]}</p>
          {host.problems.map((problem) => (
            <Notice key={problem} tone="bad">
              {problem}
            </Notice>
          ))}
          {warnings.map(
            (warning) =>
              warning && (
                <Notice key={warning} tone="warn">
                  {warning}
                </Notice>
              ),
          )}
          {!host.tried && <Notice>{t.untried}</Notice>}
        </div>
        <Section title={common.status}>
          <Evidence host={host} />
        </Section>
        <Sharing host={host} />
        <Facts
          facts={[
            [t.lastTurn, host.lastTurnAt && <Time at={host.lastTurnAt} />],
            [t.executable, host.executable && <code>{host.executable}</code>],
            [t.folders, host.homes.length > 0 && <code className="verbatim">{host.homes.join('\n')}</code>],
          ]}
        />
      </Column>
    </>
  );
}
