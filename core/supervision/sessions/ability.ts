import type { Reach } from '../../agents/adapter/reach.ts';
import { HOSTS } from '../../agents/hosts/registry.ts';
import type { Mio } from '../../base/store/mio.ts';
import { isoTime } from '../../base/system/text.ts';
import { HOST_LABELS, type HostName, toHostName } from '../../contract/host-names.ts';
import type { WakeAbility, WakeRoute } from '../../contract/wakes.ts';

export function reachOf(host: string): Reach {
  const name = toHostName(host);
  return name ? HOSTS[name].reach : { route: 'next-prompt', silenceHours: 1 };
}

/** What brings an event to a host that cannot be woken. */
export const carrierOf = (host: string): string => reachOf(host).hearsOnly ?? 'prompt or tool result';

const HOW: Record<Exclude<WakeRoute, 'queue'>, string> = {
  waiter: 'is woken by a background hook when idle',
  plugin: "is woken by Mio's plugin when idle",
  'next-prompt': 'cannot be woken when idle',
};

export function wakeAbility({ store }: Mio, host: HostName): WakeAbility {
  const { reach } = HOSTS[host];
  const { route } = reach;
  const last = store.get<{ time: number | null }>('SELECT max(confirmed_at) AS time FROM wakes WHERE host = ?', host);
  const instead = route === 'next-prompt' ? `: events arrive with its next ${carrierOf(host)}` : '';
  const how = reach.route === 'queue' ? `is woken through "${reach.queue.name}" when idle` : HOW[reach.route];
  return {
    host,
    canWake: route !== 'next-prompt',
    route,
    lastConfirmedAt: isoTime(last?.time ?? null),
    expectation: `${HOST_LABELS[host]} ${how}${instead}.`,
  };
}
