// Kept in the hooks' log, since the database is what such a hook could not reach.
import { join } from 'node:path';
import type { Mio } from '../../base/store/mio.ts';
import { readTextIfPresent } from '../../base/system/home.ts';
import type { Machine } from '../../base/system/machine.ts';
import { DAY_MS } from '../../base/system/time.ts';
import type { HostName } from '../../contract/host-names.ts';
import { type Message, term, word } from '../../contract/message.ts';

export const hookLogPath = ({ mioHome }: Machine): string => join(mioHome, 'logs', 'hook.log');

export function noteHookGaveUp({ log }: Mio, host: HostName, reason: Message): void {
  log.error(`The ${host} hook gave up: ${word(reason)}`);
}

/** Those of the last day, oldest first. */
export function hooksThatGaveUp(machine: Machine, host: HostName): { time: string; reason: Message }[] {
  const lines = (readTextIfPresent(hookLogPath(machine)) ?? '').matchAll(
    /^(\S+) error \S+ The (\S+) hook gave up: (.*)$/gm,
  );
  return [...lines].flatMap(([, time = '', name, reason = '']) =>
    name === host && machine.now() - Date.parse(time) < DAY_MS ? { time, reason: term(reason) } : [],
  );
}
