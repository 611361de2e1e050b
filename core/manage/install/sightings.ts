import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import type { HostName } from '../../contract/host-names.ts';

type SeenPart = 'mcp' | 'hook';

/** Hooks run many times a turn, and most of them should not have to write. */
const RESOLUTION_MS = 60_000;

/** Opening the store can wait on a writer, so the host's `tools/list` goes first. */
const AFTER_HANDSHAKE_MS = 300;

/** The doctor's own handshake proves nothing about the host. */
export const DOCTOR_CLIENT = 'mio-doctor';

export function lastSeen(store: Store, host: HostName, part: SeenPart): number | null {
  const sql = 'SELECT seen_at FROM host_sightings WHERE host = ? AND part = ?';
  return store.get<{ seen_at: number }>(sql, host, part)?.seen_at ?? null;
}

export function hasAnyHookRun(store: Store): boolean {
  return store.get("SELECT 1 FROM host_sightings WHERE part = 'hook'") !== undefined;
}

function noteSeen({ store, machine }: Mio, host: HostName, part: SeenPart): void {
  const now = machine.now();
  if (Math.abs(now - (lastSeen(store, host, part) ?? 0)) < RESOLUTION_MS) return;
  store.write('hosts', () => store.run('INSERT OR REPLACE INTO host_sightings VALUES (?, ?, ?)', host, part, now));
}

/** Called by each run of a host's hook or plugin. Never throws. */
export function noteHookRan(mio: Mio, host: HostName): void {
  try {
    noteSeen(mio, host, 'hook');
  } catch (error) {
    mio.log.error('The hook could not be noted as working', error);
  }
}

/** Called once a host has completed the MCP handshake. Never throws. */
export function noteSidecarStarted(mio: Mio, clientName: string | undefined): void {
  mio.log.info(`Serving ${clientName ?? 'an unnamed client'}`);
  if (clientName === DOCTOR_CLIENT) return;
  setTimeout(async () => {
    try {
      const { greetHost } = await import('./greeting.ts');
      await greetHost(mio, (host) => noteSeen(mio, host, 'mcp'));
    } catch (error) {
      mio.log.error("The host's start could not be noted", error);
    }
  }, AFTER_HANDSHAKE_MS).unref();
}
