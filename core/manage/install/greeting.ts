import { findExecutable } from '../../agents/hosts/executables.ts';
import { findHomes } from '../../agents/hosts/homes.ts';
import { ensureRuntime, wasStoppedOnPurpose } from '../../base/socket/launch.ts';
import type { Mio } from '../../base/store/mio.ts';
import { type HostName, toHostName } from '../../contract/host-names.ts';

/** Learns from a sidecar's environment, which is the host's own, and brings observation back after a reboot. */
export async function greetHost(mio: Mio, noteSeen: (host: HostName) => void): Promise<void> {
  const { machine } = mio;
  const host = toHostName(machine.env.MIO_HOST);
  if (!host) return;
  noteSeen(host);
  findHomes(mio, host);
  findExecutable(mio, host);
  if (!mio.store.get('SELECT 1 FROM host_installs') || wasStoppedOnPurpose(machine)) return;
  (await ensureRuntime(machine)).close();
}
