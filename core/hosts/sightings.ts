import type { Mio } from '../store/mio.ts';

/** Called once a host has completed the MCP handshake. Never throws. */
export function noteSidecarStarted(mio: Mio, clientName: string | undefined): void {
  mio.log.info(`Serving ${clientName ?? 'an unnamed client'}`);
}
