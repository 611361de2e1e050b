import type { ReactNode } from 'react';
import { type HostName, toHostName } from '../../core/contract/host-names.ts';

const MONOGRAMS: Record<HostName, string> = {
  'claude-code': 'Cl',
  codex: 'Cx',
  gemini: 'Ge',
  opencode: 'Oc',
  pi: 'π',
  workbuddy: 'Wb',
  hermes: 'He',
  cursor: 'Cu',
};

/** Stands beside a host's name. Drawn by CSS, so that it is neither read aloud nor copied. */
export function HostMark({ host }: { host: string }): ReactNode {
  const name = toHostName(host);
  return <span className="host-mark" aria-hidden data-letters={name ? MONOGRAMS[name] : [...host][0]} />;
}
