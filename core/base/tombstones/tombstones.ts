import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readTextIfPresent } from '../system/home.ts';
import type { Machine } from '../system/machine.ts';

/** Holds an id and a time, never text. */
export interface Tombstone {
  type: 'record' | 'session' | 'project';
  id: string;
  at: number;
}

export interface Tombstones {
  all: readonly Tombstone[];
  /** A forgotten project covers only what is older than the forgetting, so that work there can start afresh. */
  covers(record: { id: string; sessionId?: string | null; projectId?: string | null; time: number }): boolean;
}

/** Outside `mio.db`, so that restoring a backup cannot bring anything back. */
const tombstoneFile = (machine: Machine) => join(machine.mioHome, 'forgotten.jsonl');

const lastRead = new WeakMap<Machine, { size: number; tombstones: Tombstones }>();

function parseLine(line: string): Tombstone[] {
  try {
    const { type, id, at } = JSON.parse(line);
    return typeof id === 'string' && typeof at === 'number' ? [{ type, id, at }] : [];
  } catch {
    // A line cut short by a crash: that forgetting was never acknowledged.
    return [];
  }
}

/** Cheap enough to call in each transaction, which is where it must be called to see a concurrent forgetting. */
export function readTombstones(machine: Machine): Tombstones {
  const size = statSync(tombstoneFile(machine), { throwIfNoEntry: false })?.size ?? 0;
  const cached = lastRead.get(machine);
  if (cached?.size === size) return cached.tombstones;
  const all = (readTextIfPresent(tombstoneFile(machine)) ?? '').split('\n').filter(Boolean).flatMap(parseLine);
  const times = new Map(all.toSorted((a, b) => a.at - b.at).map(({ type, id, at }) => [`${type}:${id}`, at]));
  const tombstones: Tombstones = {
    all,
    covers: ({ id, sessionId, projectId, time }) =>
      times.has(`record:${id}`) ||
      times.has(`session:${sessionId}`) ||
      time <= (times.get(`project:${projectId}`) ?? Number.NEGATIVE_INFINITY),
  };
  lastRead.set(machine, { size, tombstones });
  return tombstones;
}

export function addTombstones(machine: Machine, tombstones: readonly Tombstone[]): void {
  const lines = tombstones.map(({ type, id, at }) => `\n${JSON.stringify({ type, id, at })}`).join('');
  appendFileSync(tombstoneFile(machine), lines, { mode: 0o600, flush: true });
}
