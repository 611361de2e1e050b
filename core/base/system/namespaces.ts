// Linux's containers and sandboxes, as far as they decide which processes can be seen. Elsewhere there are none.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** Empty for a process that has gone, or that this one may not look into. */
export function procLink(path: string): string {
  try {
    return readlinkSync(`/proc/${path}`);
  } catch {
    return '';
  }
}

/** Empty when the process has gone or belongs to another user. */
export function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}

export function namespacesOf(pid: number | 'self'): string {
  return process.platform === 'linux' ? procLink(`${pid}/ns/pid`) + procLink(`${pid}/ns/user`) : '';
}

/** A process, as it names itself. */
export interface Whereabouts {
  pid: number;
  namespaces: string;
}

/** The number that a process has here. Undefined when it is out of sight, as the host's are from a container. */
export function localPid({ pid, namespaces }: Whereabouts): number | undefined {
  if (namespaces === namespacesOf('self')) return pid;
  // A sandbox may show the /proc of the system around it, whose numbers are not its own.
  if (procLink('self') !== `${process.pid}`) return undefined;
  const innermostPid = (local: number) => Number(/^NSpid:.*\s(\d+)$/m.exec(readProc(`${local}/status`))?.[1]);
  return readdirSync('/proc')
    .map(Number)
    .find((local) => local > 0 && namespacesOf(local) === namespaces && innermostPid(local) === pid);
}

/** Whether the process is in a sandbox that this one looks into from outside. */
export function isWalledIn(other: Whereabouts): boolean {
  return other.namespaces !== namespacesOf('self') && localPid(other) !== undefined;
}
