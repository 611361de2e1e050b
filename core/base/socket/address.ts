import { createHmac, hash, randomBytes, timingSafeEqual } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { privateFolder, readTextIfPresent } from '../system/home.ts';
import { homeIdentity } from '../system/home-identity.ts';
import type { Machine } from '../system/machine.ts';
import { namespacesOf, type Whereabouts } from '../system/namespaces.ts';

/** macOS allows 104 bytes and Linux 108. */
export const MAX_SOCKET_PATH_BYTES = 100;

/** Where the running runtime listens, and the secret that both ends prove. It is new at each start. */
export interface Endpoint {
  address: string;
  secret: string;
  /** The process that listens there. */
  owner?: Whereabouts | undefined;
}

const endpointFile = (machine: Machine) => join(machine.mioHome, 'run', 'endpoint.json');

function socketInHome({ mioHome }: Machine): string | undefined {
  const path = join(mioHome, 'run', 'runtime.sock');
  return Buffer.byteLength(path) <= MAX_SOCKET_PATH_BYTES ? path : undefined;
}

export function socketAddress(machine: Machine, unique: string): string {
  const name = `mio-${hash('sha256', machine.mioHome).slice(0, 12)}-${unique}`;
  if (machine.platform === 'win32') return `\\\\.\\pipe\\${name}`;
  return socketInHome(machine) ?? join('/tmp', name, 'runtime.sock');
}

/** Undefined in a copy of a home, whose file names the original's runtime. */
export function readEndpoint(machine: Machine): Endpoint | undefined {
  try {
    const { address, secret, home, pid, namespaces } = JSON.parse(readTextIfPresent(endpointFile(machine)) ?? '{}');
    if (typeof address !== 'string' || typeof secret !== 'string') return undefined;
    if (home !== undefined && home !== homeIdentity(machine)) return undefined;
    const owner = Number.isInteger(pid) && pid > 0 && typeof namespaces === 'string' ? { pid, namespaces } : undefined;
    // The runtime's own path to the home may not exist here, as in a container.
    return { address: (address.endsWith('/run/runtime.sock') && socketInHome(machine)) || address, secret, owner };
  } catch {
    return undefined;
  }
}

/** Only the lock's holder may call this, since it removes the socket of the runtime before. */
export function claimEndpoint(machine: Machine): Endpoint {
  releaseEndpoint(machine);
  const address = socketAddress(machine, randomBytes(6).toString('hex'));
  const folder = privateFolder(machine, 'run');
  // Fails if the folder exists, so it cannot be another user's.
  if (machine.platform !== 'win32' && dirname(address) !== folder) mkdirSync(dirname(address), { mode: 0o700 });
  const endpoint = { address, secret: randomBytes(32).toString('hex') };
  const saved = JSON.stringify({
    ...endpoint,
    home: homeIdentity(machine),
    pid: process.pid,
    namespaces: namespacesOf('self'),
  });
  writeFileSync(`${endpointFile(machine)}.new`, saved, { mode: 0o600 });
  renameSync(`${endpointFile(machine)}.new`, endpointFile(machine));
  return endpoint;
}

export function releaseEndpoint(machine: Machine, endpoint = readEndpoint(machine)): void {
  const fallbackFolder = /^\/tmp\/mio-[0-9a-f]{12}-[0-9a-f]{12}(?=\/runtime\.sock$)/.exec(endpoint?.address ?? '')?.[0];
  if (fallbackFolder) rmSync(fallbackFolder, { recursive: true, force: true });
  rmSync(join(machine.mioHome, 'run', 'runtime.sock'), { force: true });
  rmSync(endpointFile(machine), { force: true });
}

export function prove(secret: string, role: 'client' | 'runtime', challenge: string): string {
  return createHmac('sha256', secret).update(`${role}:${challenge}`).digest('hex');
}

export function sameSecret(given: string, expected: string): boolean {
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', expected, 'buffer'));
}
