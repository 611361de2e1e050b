import { Search } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { desktop } from '../data/bridge.ts';
import { common } from '../language/common.ts';
import { Button } from './button.tsx';
import { focusList, offerFocus } from './focus.ts';
import { Keys, useShortcuts } from './keys.tsx';
import { attempt } from './toast.tsx';

export type Options<Value extends string = string> = readonly (readonly [value: Value, label: string])[];

export function optionsOf<const Value extends string>(
  values: readonly Value[],
  labels: NoInfer<Record<Value, string>>,
): Options<Value> {
  return values.map((value) => [value, labels[value]]);
}

interface ValueProps<Value> {
  label: string;
  value: Value;
  onChange(value: Value): unknown;
  /** The operation's input that it fills, so that a failure can call it by its label. */
  name?: string;
}

interface TextFieldProps extends ValueProps<string> {
  hint?: string | undefined;
  problem?: string | undefined;
  placeholder?: string;
  /** Makes it a text area of this height. */
  rows?: number;
  type?: 'number' | 'password';
  /** How many of the input's units make one of the field's: 60 for minutes that are sent as seconds. */
  unit?: number;
  mono?: boolean;
  required?: boolean;
  autoFocus?: boolean;
  suggestions?: readonly string[];
  /** A button beside the input. */
  children?: ReactNode;
}

export function TextField(props: TextFieldProps): ReactNode {
  const { label, onChange, hint, problem, rows, type, unit, mono, suggestions, children, ...rest } = props;
  const id = useId();
  const note = problem || hint;
  const shared = {
    ...rest,
    id,
    className: mono ? 'input mono' : 'input',
    spellCheck: false,
    autoComplete: 'off',
    'data-unit': unit,
    'aria-invalid': Boolean(problem),
    'aria-describedby': note ? `${id}-note` : undefined,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  const range = type === 'number' && { min: 0, step: 'any' };
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <div className="row">
        {rows ? (
          <textarea {...shared} rows={rows} />
        ) : (
          <input {...shared} {...range} type={type} list={suggestions && `${id}-list`} />
        )}
        {children}
      </div>
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      )}
      {note && (
        <p id={`${id}-note`} className="small toned verbatim" data-tone={problem ? 'bad' : 'plain'}>
          {note}
        </p>
      )}
    </div>
  );
}

/** A browser cannot tell a path, so there it is only typed. */
export function PathField({ kind, ...props }: TextFieldProps & { kind: 'file' | 'folder' | 'new-file' }): ReactNode {
  async function choose(): Promise<void> {
    const path = await desktop?.choosePath(kind, props.value || undefined);
    if (path) props.onChange(path);
  }
  return (
    <TextField mono {...props}>
      {desktop && <Button label={common.browse} onPress={choose} />}
    </TextField>
  );
}

interface SelectProps<Value extends string> extends ValueProps<NoInfer<Value>> {
  options: Options<Value>;
  /** A filter is drawn quietly until it is set. */
  filter?: boolean;
}

export function Select<Value extends string>({
  label,
  name,
  value,
  options,
  filter,
  onChange,
}: SelectProps<Value>): ReactNode {
  return (
    <select
      className={filter ? 'select filter' : 'select'}
      data-set={value !== options[0]?.[0] || undefined}
      name={name}
      aria-label={label}
      value={value}
      onChange={(event) => void attempt(() => onChange(event.target.value as Value))}
    >
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function SelectField<Value extends string>(props: SelectProps<Value>): ReactNode {
  return (
    <div className="field">
      <span aria-hidden>{props.label}</span>
      <Select {...props} />
    </div>
  );
}

export function Switch({ label, value, onChange }: ValueProps<boolean>): ReactNode {
  return (
    <button
      type="button"
      className="switch"
      role="switch"
      aria-label={label}
      aria-checked={value}
      onClick={() => void attempt(() => onChange(!value))}
    />
  );
}

export function Checkbox({ label, hint, value, onChange }: ValueProps<boolean> & { hint?: string }): ReactNode {
  return (
    <label className="checkbox">
      <input type="checkbox" checked={value} onChange={() => void attempt(() => onChange(!value))} />
      <span>
        {label}
        {hint && <span className="small muted">{hint}</span>}
      </span>
    </label>
  );
}

interface SearchFieldProps extends ValueProps<string> {
  /** The page's main control, which gets the focus as the page opens. */
  main?: boolean;
  /** The id of the row that the arrow keys have reached from here, for screen readers. */
  activeRow?: string | undefined;
  onKeyDown?(event: KeyboardEvent): void;
}

export function SearchField({ label, value, main, activeRow, onChange, onKeyDown }: SearchFieldProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => offerFocus(main ? input.current : null), [main]);
  useShortcuts([{ keys: 'mod+f', run: () => input.current?.select() }]);
  return (
    <label className="search">
      <Search />
      <input
        ref={input}
        type="search"
        aria-label={label}
        aria-activedescendant={activeRow}
        placeholder={label}
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={(event) => {
          if (event.nativeEvent.isComposing) return;
          if (event.key === 'Escape' && !value) focusList();
          onKeyDown?.(event);
        }}
      />
      {!value && <Keys keys="mod+f" />}
    </label>
  );
}

type Bind<Values> = <Key extends keyof Values & string>(key: Key) => Omit<ValueProps<Values[Key]>, 'label'>;

/** A form's values, for each the `name`, `value` and `onChange` of its field, and those that the user has changed. */
export function useForm<Values extends object>(initial: Values): [Values, Bind<Values>, edited: Partial<Values>] {
  const [first] = useState(initial);
  const [values, setValues] = useState(initial);
  const edited = Object.entries(values).filter(([key, value]) => value !== first[key as keyof Values]);
  return [
    values,
    (key) => ({ name: key, value: values[key], onChange: (value) => setValues((old) => ({ ...old, [key]: value })) }),
    Object.fromEntries(edited) as Partial<Values>,
  ];
}

/** Reads a field of `edited`; undefined when it was left alone. */
export function ifEdited<Value>(text: string | undefined, read: (text: string) => Value): Value | undefined {
  return text === undefined ? undefined : read(text);
}
