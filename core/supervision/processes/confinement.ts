import { sandboxInEnvironment } from '../../agents/hosts/identify.ts';
import type { Machine } from '../../base/system/machine.ts';
import { procLink, readProc } from '../../base/system/namespaces.ts';
import type { Caller } from '../../contract/caller.ts';

/** Differs between two processes when one is in a sandbox that the other is not in. */
export function confinement({ platform, env }: Machine): string {
  // Elsewhere there is only the word of the hosts' sandboxes.
  if (platform !== 'linux') return sandboxInEnvironment(env) ?? '';
  const filters = /^Seccomp_filters:.*/m.exec(readProc('self/status'))?.[0];
  return [...['mnt', 'net', 'pid', 'user'].map((kind) => procLink(`self/ns/${kind}`)), filters].join(' ');
}

/** Whether what this process runs for the caller would be outside the caller's sandbox. */
export function isConfined(caller: Caller, machine: Machine): boolean {
  return caller.confinement !== undefined && caller.confinement !== confinement(machine);
}
