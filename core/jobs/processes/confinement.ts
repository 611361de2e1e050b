import { readlinkSync } from 'node:fs';
import type { Env, Machine } from '../../system/machine.ts';
import { readProc } from './table.ts';

function namespace(pid: number | 'self', kind: string): string {
  try {
    return readlinkSync(`/proc/${pid}/ns/${kind}`);
  } catch {
    return '';
  }
}

/** Differs between two processes when one of them is in a sandbox that the other is not in. By default, this one's. */
export function confinement(machine: Machine, pid: number | 'self' = 'self', env: Env = machine.env): string {
  // Elsewhere there is only the word of the hosts' sandboxes.
  if (machine.platform !== 'linux') return env.CODEX_SANDBOX ?? env.SANDBOX_RUNTIME ?? '';
  const filters = /^Seccomp_filters:.*/m.exec(readProc(`${pid}/status`))?.[0];
  return [...['mnt', 'net', 'pid', 'user'].map((kind) => namespace(pid, kind)), filters].join(' ');
}
