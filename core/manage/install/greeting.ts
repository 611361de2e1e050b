import { findExecutable } from '../../agents/hosts/executables.ts';
import { findHomes } from '../../agents/hosts/homes.ts';
import { HOSTS } from '../../agents/hosts/registry.ts';
import { ensureRuntime } from '../../base/socket/launch.ts';
import { wasStoppedOnPurpose } from '../../base/socket/stopped.ts';
import type { Mio } from '../../base/store/mio.ts';
import { type HostName, toHostName } from '../../contract/host-names.ts';
import { announceSidecar } from '../../supervision/processes/sidecars.ts';

/** Learns from a sidecar's environment, which is the host's own, and brings observation back after a reboot. */
export async function greetHost(mio: Mio, noteSeen: (host: HostName) => void): Promise<void> {
  const { machine } = mio;
  const host = toHostName(machine.env.MIO_HOST);
  if (!host) return;
  if (HOSTS[host].reach.route === 'waiter') announceSidecar(machine);
  noteSeen(host);
  findHomes(mio, host);
  findExecutable(mio, host);
  if (!mio.store.get('SELECT 1 FROM host_installs') || wasStoppedOnPurpose(machine)) return;
  (await ensureRuntime(machine)).close();
}
