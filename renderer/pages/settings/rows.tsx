import type { ReactNode } from 'react';
import { setListed, useSettings } from '../../data/settings.ts';
import { Checkbox, type Options, Select, Switch } from '../../ui/fields.tsx';
import { CardRow } from '../../ui/layout.tsx';
import { learnsFrom, type Subject, setLearning } from './reading.tsx';
import { t as reading } from './reading-words.ts';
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

export function HistoryRow(days: Pick<RowProps<number | null>, 'value' | 'onChange'>): ReactNode {
  return <DaysRow label={t.history} choices={[1, 30, 365]} unlimited={t.allHistory} {...days} />;
}

/** Whether Mio learns from a host or project, and whether it gives it context. */
export function Exclusions({ excludedWith, ...subject }: Subject & { excludedWith?: string | undefined }): ReactNode {
  const settings = useSettings();
  const silent = subject.of === 'host' ? 'silentHosts' : 'silentProjects';
  return (
    <fieldset className="exclusions" aria-label={subject.name}>
      {excludedWith ? (
        <span className="muted">{reading.excludedWith(excludedWith)}</span>
      ) : (
        <Checkbox label={t.learn} value={learnsFrom(settings, subject)} onChange={(on) => setLearning(subject, on)} />
      )}
      <Checkbox
        label={t.inject}
        value={!settings[silent].includes(subject.id)}
        onChange={(on) => setListed(silent, subject.id, !on)}
      />
    </fieldset>
  );
}
