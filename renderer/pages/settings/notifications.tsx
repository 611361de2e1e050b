import type { ReactNode } from 'react';
import type { EventType } from '../../../core/contract/events.ts';
import { changeSettings, isMuted, muteForAnHour, setListed, useSettings } from '../../data/settings.ts';
import { formatDateTime } from '../../language/format.ts';
import { Switch } from '../../ui/fields.tsx';
import { Card, CardRow, Section } from '../../ui/layout.tsx';
import { attempt } from '../../ui/toast.tsx';
import { eventNames } from '../inbox/words.ts';
import { SwitchRow } from './rows.tsx';
import { t } from './words.ts';

const NIGHT = { from: '22:00', to: '08:00' };

export function Notifications(): ReactNode {
  const settings = useSettings();
  const { mutedUntil, quietHours, mutedEvents } = settings;
  const muted = isMuted(settings);
  return (
    <>
      <Section title={t.quiet} hint={t.quietHint}>
        <Card>
          <SwitchRow
            label={t.mute}
            hint={muted && mutedUntil ? t.mutedUntil(formatDateTime(mutedUntil)) : undefined}
            value={muted}
            onChange={(on) => (on ? muteForAnHour() : changeSettings({ mutedUntil: null }))}
          />
          <CardRow title={t.quietHours}>
            {quietHours &&
              (['from', 'to'] as const).map((end) => (
                <label key={end} className="row">
                  {t[end]}
                  <input
                    className="input clock"
                    type="time"
                    defaultValue={quietHours[end]}
                    onChange={({ target: { value } }) =>
                      value && attempt(() => changeSettings({ quietHours: { ...quietHours, [end]: value } }))
                    }
                  />
                </label>
              ))}
            <Switch
              label={t.quietHours}
              value={quietHours !== null}
              onChange={(on) => changeSettings({ quietHours: on ? NIGHT : null })}
            />
          </CardRow>
        </Card>
      </Section>
      <Section title={t.kinds}>
        <Card>
          {(Object.keys(eventNames) as EventType[]).map((kind) => (
            <SwitchRow
              key={kind}
              label={eventNames[kind]}
              value={!mutedEvents.includes(kind)}
              onChange={(on) => setListed('mutedEvents', kind, !on)}
            />
          ))}
        </Card>
      </Section>
    </>
  );
}
