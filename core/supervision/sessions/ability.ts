import type { Mio } from '../../base/store/mio.ts';
import { isoTime } from '../../base/system/text.ts';
import { HOST_LABELS, type HostName, toHostName } from '../../contract/host-names.ts';
import type { WakeAbility, WakeRoute } from '../../contract/wakes.ts';

interface Reach {
  route: WakeRoute;
  /** Whether a hook can follow a finished turn with another, which is enough for a goal. */
  continues?: true;
  /** How long a silent session counts as open. Short where the host outlives its sessions without saying so. */
  silenceHours: number;
  /** Whether one process serves several sessions, so that its being alive says little about each. */
  shared?: true;
  /** For a host whose hooks can add to only one of the two. */
  hearsOnly?: 'prompt' | 'tool result';
}

const REACH: Record<HostName, Reach> = {
  'claude-code': { route: 'waiter', silenceHours: 24 },
  codex: { route: 'queue', silenceHours: 12, shared: true },
  gemini: { route: 'next-prompt', continues: true, silenceHours: 24 },
  opencode: { route: 'plugin', silenceHours: 12, shared: true },
  pi: { route: 'plugin', silenceHours: 24 },
  workbuddy: { route: 'next-prompt', silenceHours: 1, shared: true },
  hermes: { route: 'next-prompt', hearsOnly: 'prompt', silenceHours: 1, shared: true },
  cursor: { route: 'next-prompt', hearsOnly: 'tool result', continues: true, silenceHours: 1, shared: true },
};

export function reachOf(host: string): Reach {
  const name = toHostName(host);
  return name ? REACH[name] : { route: 'next-prompt', silenceHours: 1 };
}

/** What brings an event to a host that cannot be woken. */
export const carrierOf = (host: string): string => reachOf(host).hearsOnly ?? 'prompt or tool result';

const HOW: Record<WakeRoute, string> = {
  waiter: 'is woken by a background hook when idle',
  queue: 'is woken through "codex queue" when idle',
  plugin: "is woken by Mio's plugin when idle",
  'next-prompt': 'cannot be woken when idle',
};

export function wakeAbility({ store }: Mio, host: HostName): WakeAbility {
  const { route } = REACH[host];
  const last = store.get<{ time: number | null }>('SELECT max(confirmed_at) AS time FROM wakes WHERE host = ?', host);
  const instead = route === 'next-prompt' ? `: events arrive with its next ${carrierOf(host)}` : '';
  return {
    host,
    canWake: route !== 'next-prompt',
    route,
    lastConfirmedAt: isoTime(last?.time ?? null),
    expectation: `${HOST_LABELS[host]} ${HOW[route]}${instead}.`,
  };
}
