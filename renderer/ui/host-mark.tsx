import type { ReactNode } from 'react';
import { HOST_CARDS } from '../../core/contract/host-cards.ts';
import { toHostName } from '../../core/contract/host-names.ts';

/** Stands beside a host's name. Drawn by CSS, so that it is neither read aloud nor copied. */
export function HostMark({ host }: { host: string }): ReactNode {
  const name = toHostName(host);
  return <span className="host-mark" aria-hidden data-letters={name ? HOST_CARDS[name].mark : [...host][0]} />;
}
