import type { ReactNode } from 'react';
import type { Settings } from '../../../core/contract/settings.ts';
import { changeSettings, setListed, useSettings } from '../../data/settings.ts';
import { Checkbox, type Options, Select, Switch } from '../../ui/fields.tsx';
import { CardRow } from '../../ui/layout.tsx';
import { t } from './words.ts';

interface RowProps<Value> {
  label: string;
  hint?: string | undefined;
  value: Value;
  onChange(value: Value): unknown;
}

export function SwitchRow({ hint, ...control }: RowProps<boolean>): ReactNode {
  return (
    <CardRow title={control.label} hint={hint}>
      <Switch {...control} />
    </CardRow>
  );
}

export function SelectRow<Value extends string>({
  hint,
  ...control
}: RowProps<Value> & { options: Options<Value> }): ReactNode {
  return (
    <CardRow title={control.label} hint={hint}>
      <Select {...control} />
    </CardRow>
  );
}

/** `unlimited` is the label for null. A number set from the command line joins the choices. */
export function DaysRow({
  choices,
  unlimited,
  value,
  onChange,
  ...row
}: RowProps<number | null> & { choices: number[]; unlimited?: string }): ReactNode {
  const days = [...new Set(value === null ? choices : [...choices, value])].sort((a, b) => a - b);
  const options: Options = days.map((count) => [`${count}`, t.days(count)]);
  return (
    <SelectRow
      {...row}
      options={unlimited ? [['', unlimited], ...options] : options}
      value={`${value ?? ''}`}
      onChange={(chosen) => onChange(chosen ? Number(chosen) : null)}
    />
  );
}

export function HistoryRow(): ReactNode {
  const { historyDays } = useSettings();
  const change = (days: number | null) => changeSettings({ historyDays: days });
  return (
    <DaysRow label={t.history} choices={[1, 30, 365]} unlimited={t.allHistory} value={historyDays} onChange={change} />
  );
}

const EXCLUSIONS = {
  host: { learn: 'excludedHosts', inject: 'silentHosts' },
  project: { learn: 'excludedProjects', inject: 'silentProjects' },
} satisfies Record<string, Record<string, keyof Settings>>;

/** Whether Mio learns from a host or project, and whether it gives it context. */
export function Exclusions({ of, id, name }: { of: 'host' | 'project'; id: string; name: string }): ReactNode {
  const settings = useSettings();
  return (
    <fieldset className="exclusions" aria-label={name}>
      {(['learn', 'inject'] as const).map((what) => {
        const list = EXCLUSIONS[of][what];
        const change = (on: boolean) => setListed(list, id, !on);
        return <Checkbox key={what} label={t[what]} value={!settings[list].includes(id)} onChange={change} />;
      })}
    </fieldset>
  );
}
