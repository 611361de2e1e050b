import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { atom, useAtom } from '../data/atom.ts';
import { formatDateTime, formatRelative } from '../language/format.ts';
import './status.css';

export type Tone = 'plain' | 'accent' | 'good' | 'warn' | 'bad';

/** A state is always told by shape and word as well as by colour. */
export interface Status {
  tone: Tone;
  icon: LucideIcon;
  label: string;
}

export function Badge({ tone = 'plain', icon: Icon, label }: Partial<Status> & { label: string }): ReactNode {
  return (
    <span className="badge" data-tone={tone}>
      {Icon && <Icon />}
      <span className="truncate">{label}</span>
    </span>
  );
}

export function StatusIcon({ tone, icon: Icon, label }: Status): ReactNode {
  return (
    <span className="status-icon" data-tone={tone} role="img" aria-label={label} title={label}>
      <Icon />
    </span>
  );
}

const NOTICE_ICONS = { plain: Info, accent: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

export function Notice(props: { tone?: Tone; action?: ReactNode; children: ReactNode }): ReactNode {
  const { tone = 'plain', action, children } = props;
  const Icon = NOTICE_ICONS[tone];
  return (
    <div className="notice" data-tone={tone}>
      <Icon />
      <div className="grow verbatim">{children}</div>
      {action}
    </div>
  );
}

export function ProgressBar({ label, share }: { label: string; share: number }): ReactNode {
  return <progress className="progress" aria-label={label} value={share} />;
}

const TICK_MS = 15_000;
const ticks = atom(0);
setInterval(() => ticks.set(ticks.get() + 1), TICK_MS);

/** The time, and a new render often enough for "2m ago" to stay true. */
export function useNow(): number {
  useAtom(ticks);
  return Date.now();
}

export function Time({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} title={formatDateTime(at)}>
      {formatRelative(at, useNow())}
    </time>
  );
}

/** Small facts on one line, with dots between those that are there. */
export function Meta({ parts }: { parts: ReactNode[] }): ReactNode {
  return (
    <span className="meta truncate">{parts.map((part, place) => (part ? <span key={place}>{part}</span> : null))}</span>
  );
}
