import { hash } from 'node:crypto';
import type { Store } from '../../base/store/store.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { isListening } from '../jobs/health/probes.ts';
import { isLive } from '../jobs/rows.ts';
import { latestJobs, type StackRow } from './rows.ts';

/** Above the usual development ports, and below those that systems hand out for outgoing connections. */
const FIRST_PORT = 20_000;
const PORT_COUNT = 10_000;
const MOST_TRIES = 200;

export type Ports = Record<string, number>;

async function firstFree(preferred: number, claimed: Set<number>): Promise<number> {
  for (let step = 0; step < MOST_TRIES; step++) {
    const port = FIRST_PORT + ((preferred - FIRST_PORT + step) % PORT_COUNT);
    if (!claimed.has(port) && !(await isListening(port))) return port;
  }
  throw new MioError('conflict', say('No port is free from {preferred} on.', { preferred }));
}

/** A process keeps its port from one start to the next, so that bookmarks and cookies hold, unless another took it. */
export async function assignPorts(store: Store, id: string, names: string[]): Promise<Ports> {
  const stacks = store.all<StackRow>('SELECT * FROM stacks');
  const earlier = new Map(Object.entries<number>(JSON.parse(stacks.find((row) => row.id === id)?.ports ?? '{}')));
  const claimed = new Set(stacks.flatMap(({ ports }) => Object.values<number>(JSON.parse(ports))));
  const live = latestJobs(store, id).filter(isLive);
  async function keptPort(name: string): Promise<number | undefined> {
    const own = earlier.get(name);
    const isKept = own !== undefined && (live.some((job) => job.name === name) || !(await isListening(own)));
    return isKept ? own : undefined;
  }
  const kept = await Promise.all(names.map(keptPort));
  const ports = new Map<string, number>();
  for (const [index, name] of names.entries()) {
    const preferred = FIRST_PORT + (hash('sha256', `${id} ${name}`, 'buffer').readUInt32BE() % PORT_COUNT);
    const port = kept[index] ?? (await firstFree(preferred, claimed));
    claimed.add(port);
    ports.set(name, port);
  }
  return Object.fromEntries(ports);
}
