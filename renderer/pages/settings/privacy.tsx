import type { ReactNode } from 'react';
import { awaitsChoice } from '../../../core/contract/settings.ts';
import { call } from '../../data/bridge.ts';
import { changeSettings, useSettings } from '../../data/settings.ts';
import { Button } from '../../ui/button.tsx';
import { confirmFirst } from '../../ui/dialog.tsx';
import { Card, CardRow, Section } from '../../ui/layout.tsx';
import { toast } from '../../ui/toast.tsx';
import { useHosts } from '../hosts/status.ts';
import { ModelRow } from './model.tsx';
import { changeReading } from './reading.tsx';
import { DaysRow, Exclusions, HistoryRow, SwitchRow } from './rows.tsx';
import { t } from './words.ts';

async function rescan(): Promise<void> {
  toast(t.rescanned((await call('observer.once', { rescan: true })).files));
}

export function Privacy(): ReactNode {
  const settings = useSettings();
  const { paused, observing, historyDays, turnRetentionDays, logRetentionDays } = settings;
  const hosts = useHosts().data?.hosts.filter(({ state }) => state !== 'not-found') ?? [];

  function keepTurns(days: number | null): unknown {
    const change = () => changeSettings({ turnRetentionDays: days });
    if (days === null || days > (turnRetentionDays ?? Infinity)) return change();
    const shorten = () => change().then(() => toast(t.shortened(t.days(days))));
    return confirmFirst(t.shortenTitle(t.days(days)), t.shortenHint, t.delete, shorten);
  }

  function keepLogs(days: number): unknown {
    const change = () => changeSettings({ logRetentionDays: days });
    if (days > logRetentionDays) return change();
    return confirmFirst(t.shortenLogsTitle(t.days(days)), t.shortenLogsHint, t.delete, change);
  }

  return (
    <>
      <Section title={t.capture} hint={t.captureHint}>
        <Card>
          <SwitchRow
            label={t.paused}
            hint={t.pausedHint}
            value={paused}
            onChange={(on) => changeSettings({ paused: on })}
          />
          <SwitchRow
            label={t.observing}
            hint={t.observingHint}
            value={observing && !awaitsChoice(settings)}
            onChange={(on) => call(on ? 'observer.start' : 'observer.stop', {})}
          />
          <HistoryRow value={historyDays} onChange={(days) => changeReading({ historyDays: days })} />
          <CardRow title={t.rescan} hint={t.rescanHint}>
            <Button label={t.rescanNow} onPress={rescan} />
          </CardRow>
          <ModelRow removable />
        </Card>
      </Section>
      <Section title={t.retention}>
        <Card>
          <DaysRow
            label={t.keepTurns}
            hint={t.keepTurnsHint}
            choices={[30, 90, 365]}
            unlimited={t.forever}
            value={turnRetentionDays}
            onChange={keepTurns}
          />
          <DaysRow
            label={t.keepLogs}
            choices={[1, 7, 14, 30, 90]}
            value={logRetentionDays}
            onChange={(days) => days && keepLogs(days)}
          />
        </Card>
      </Section>
      {hosts.length > 0 && (
        <Section title={t.byHost}>
          <Card>
            {hosts.map(({ host, label }) => (
              <CardRow key={host} title={label}>
                <Exclusions of="host" id={host} name={label} />
              </CardRow>
            ))}
          </Card>
        </Section>
      )}
    </>
  );
}
