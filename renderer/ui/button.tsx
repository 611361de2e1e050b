import { LoaderCircle, type LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button as AriaButton, Tooltip, TooltipTrigger } from 'react-aria-components';
import { Keys } from './keys.tsx';
import { attempt } from './toast.tsx';
import './controls.css';

interface ButtonProps {
  label: string;
  icon?: LucideIcon | undefined;
  /** Shows the label only as a tooltip. */
  iconOnly?: boolean;
  /** What a screen reader hears, where the label alone does not say what it acts on. */
  fullLabel?: string;
  keys?: string | undefined;
  variant?: 'primary' | 'danger' | 'quiet' | undefined;
  type?: 'submit';
  disabled?: boolean | undefined;
  busy?: boolean;
  /** While its promise is open the button is busy; a failure is shown to the user. */
  onPress?: () => unknown;
}

export function Button(props: ButtonProps): ReactNode {
  const { label, icon: Icon, iconOnly, fullLabel, keys, variant, type, disabled, onPress } = props;
  const [working, setWorking] = useState(false);
  const busy = working || props.busy === true;

  function press(): Promise<void> {
    return attempt(async () => {
      const result = onPress?.();
      if (!(result instanceof Promise)) return;
      setWorking(true);
      await result.finally(() => setWorking(false));
    });
  }

  const button = (
    <AriaButton
      className={['button', variant, iconOnly && 'square'].filter(Boolean).join(' ')}
      type={type}
      aria-label={fullLabel ?? (iconOnly ? label : undefined)}
      isDisabled={disabled}
      data-busy={busy || undefined}
      aria-disabled={busy || undefined}
      onPress={busy ? undefined : press}
    >
      {Icon && <Icon />}
      {!iconOnly && <span>{label}</span>}
      {busy && <LoaderCircle className="spinner" />}
    </AriaButton>
  );
  if (!iconOnly && !keys) return button;
  return (
    <TooltipTrigger delay={500} closeDelay={0}>
      {button}
      <Tooltip className="tooltip" offset={6} placement="bottom">
        {label} {keys && <Keys keys={keys} />}
      </Tooltip>
    </TooltipTrigger>
  );
}
