import type { Reach } from '../../agents/adapter/reach.ts';
import { HOSTS } from '../../agents/hosts/registry.ts';
import type { Mio } from '../../base/store/mio.ts';
import { isoTime } from '../../base/system/text.ts';
import { HOST_LABELS, type HostName, toHostName } from '../../contract/host-names.ts';
import { type Message, say, type Unworded } from '../../contract/message.ts';
import type { WakeAbility, WakeRoute } from '../../contract/wakes.ts';

export function reachOf(host: string): Reach {
  const name = toHostName(host);
  return name ? HOSTS[name].reach : { route: 'next-prompt', silenceHours: 1 };
}

/** What brings an event to a host that cannot be woken. */
export const carrierOf = (host: string): Message => say(reachOf(host).hearsOnly ?? 'prompt or tool result');

const HOW: Record<Exclude<WakeRoute, 'queue'>, Message> = {
  waiter: say('is woken by a background hook when idle'),
  plugin: say("is woken by Mio's plugin when idle"),
  'next-prompt': say('cannot be woken when idle'),
};

export function wakeAbility({ store }: Mio, host: HostName): Unworded<WakeAbility> {
  const { reach } = HOSTS[host];
  const { route } = reach;
  const last = store.get<{ time: number | null }>('SELECT max(confirmed_at) AS time FROM wakes WHERE host = ?', host);
  const label = HOST_LABELS[host];
  const how =
    reach.route === 'queue' ? say('is woken through "{name}" when idle', { name: reach.queue.name }) : HOW[reach.route];
  return {
    host,
    canWake: route !== 'next-prompt',
    route,
    lastConfirmedAt: isoTime(last?.time ?? null),
    expectation:
      route === 'next-prompt'
        ? say('{label} {how}: events arrive with its next {carrier}.', { label, how, carrier: carrierOf(host) })
        : say('{label} {how}.', { label, how }),
  };
}
