import { createHmac, hash, randomBytes, timingSafeEqual } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { privateFolder, readTextIfPresent } from '../system/home.ts';
import type { Machine } from '../system/machine.ts';

/** macOS allows 104 bytes and Linux 108. */
const MAX_SOCKET_PATH_BYTES = 100;

/** Where the running runtime listens, and the secret that both ends prove. It is new at each start. */
export interface Endpoint {
  address: string;
  secret: string;
}

const endpointFile = (machine: Machine) => join(machine.mioHome, 'run', 'endpoint.json');

export function socketAddress({ platform, mioHome }: Machine, unique: string): string {
  const name = `mio-${hash('sha256', mioHome).slice(0, 12)}-${unique}`;
  if (platform === 'win32') return `\\\\.\\pipe\\${name}`;
  const preferred = join(mioHome, 'run', 'runtime.sock');
  return Buffer.byteLength(preferred) <= MAX_SOCKET_PATH_BYTES ? preferred : join('/tmp', name, 'runtime.sock');
}

export function readEndpoint(machine: Machine): Endpoint | undefined {
  try {
    const { address, secret } = JSON.parse(readTextIfPresent(endpointFile(machine)) ?? '{}');
    return typeof address === 'string' && typeof secret === 'string' ? { address, secret } : undefined;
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
  writeFileSync(`${endpointFile(machine)}.new`, JSON.stringify(endpoint), { mode: 0o600 });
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
