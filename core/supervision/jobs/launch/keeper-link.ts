import { createConnection } from 'node:net';
import { join } from 'node:path';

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
