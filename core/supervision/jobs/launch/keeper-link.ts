import { createConnection } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { readTextIfPresent } from '../../../base/system/home.ts';
import { MioError } from '../../../contract/errors.ts';
import { say } from '../../../contract/message.ts';
import type { ScreenUpdate, TerminalSize } from '../../../contract/terminals.ts';
import type { JobFiles } from '../files.ts';

const ANSWER_MS = 5000;

/** Where a job's keeper listens. Only a living keeper can answer there, which proves its pid. */
export function keeperAddress(folder: string, id: string): string {
  return process.platform === 'win32' ? `\\\\.\\pipe\\mio-${id}` : join(folder, 'keeper');
}

export interface KeeperLink {
  pid: number;
  close(): void;
}

/** After `hold` the keeper writes nothing until the link closes. Undefined when no keeper answers. */
export function callKeeper(address: string, request: 'pid' | 'hold'): Promise<KeeperLink | undefined> {
  return new Promise((resolve) => {
    const socket = createConnection(address, () => socket.write(request));
    socket.setTimeout(ANSWER_MS, () => socket.destroy());
    socket.on('error', () => socket.destroy()).on('close', () => resolve(undefined));
    socket.once('data', (answer) => {
      socket.setTimeout(0);
      resolve({ pid: Number(answer.toString()), close: () => socket.destroy() });
    });
  });
}

/** Sent as one line of JSON. A keeper outlives upgrades, so fields may only be added. */
export interface KeeperRequest {
  keys?: string | undefined;
  size?: TerminalSize | undefined;
  /** On Windows: asks for the shared daemons' names. A keeper that gives them can also `stop`. */
  daemons?: true;
  stop?: { graceMs: number };
  view?: { since?: number | undefined; waitSeconds: number };
}

/** Has a screen if the request had a `view`. Undefined when no keeper answers. */
type KeeperAnswer = { screen?: ScreenUpdate; daemons?: string[] } | undefined;

/** Only the keeper of a job that takes input is asked. */
export async function askKeeper(files: JobFiles, request: KeeperRequest, signal?: AbortSignal): Promise<KeeperAnswer> {
  const address = readTextIfPresent(files.input);
  return address ? askKeeperAt(address, request, signal) : undefined;
}

export function askKeeperAt(address: string, request: KeeperRequest, signal?: AbortSignal): Promise<KeeperAnswer> {
  const socket = createConnection({ path: address, ...(signal && { signal }) });
  socket.setTimeout(ANSWER_MS + (request.view?.waitSeconds ?? 0) * 1000 + (request.stop?.graceMs ?? 0), () =>
    socket.destroy(),
  );
  socket.write(`${JSON.stringify(request)}\n`);
  return text(socket)
    .then(JSON.parse)
    .catch(() => undefined);
}

export async function typeThroughKeeper(files: JobFiles, keys: string): Promise<void> {
  if (!(await askKeeper(files, { keys }))) throw new MioError('conflict', say('The job no longer takes input.'));
}
