import { createHash } from 'node:crypto';
import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { syncName } from '../system/durable.ts';
import type { Machine } from '../system/machine.ts';
import { isAhead } from '../system/time.ts';

/** The turns that have all of the fields that are set. */
export interface TurnScope {
  host?: string;
  projectId?: string;
  /** Turns that began earlier. */
  before?: number;
}

/** Holds ids and times, never text. */
export type Tombstone =
  | { type: 'record' | 'session'; id: string; at: number }
  /**
   * `key` is its `projectKey`, by which other machines know it. Where a sync brought the forgetting, `at` is when it did,
   * and `stamp` is the `at` of the machine that it came from.
   */
  | { type: 'project'; id: string; at: number; key?: string; stamp?: number }
  /** Retention deleted the turns that began up to `at`, for good. */
  | { type: 'expired'; id: 'turns'; at: number }
  /** Deleted from the databases of that time only: the turns may be read or imported again. */
  | { type: 'deleted'; id: 'turns'; at: number; scope: TurnScope };

/** A place in the file of tombstones. The hash of what lies before it tells this file from another home's. */
export interface Position {
  bytes: number;
  hash: string;
}

export interface Tombstones {
  all: readonly Tombstone[];
  /** Retention has deleted the turns that began up to then. */
  expiredUntil: number;
  /** A forgotten project covers only what is older than the forgetting, so that work there can start afresh. */
  covers(record: { id: string; sessionId?: string | null; projectId?: string | null; time: number }): boolean;
}

/** Outside `mio.db`, so that restoring a backup cannot bring anything back. */
const tombstoneFile = (machine: Machine) => join(machine.mioHome, 'forgotten.jsonl');

export const tombstoneBytes = (machine: Machine): number =>
  statSync(tombstoneFile(machine), { throwIfNoEntry: false })?.size ?? 0;

const lastRead = new WeakMap<Machine, { size: number; tombstones: Tombstones }>();

function parseLine(line: string): Tombstone[] {
  try {
    const tombstone = JSON.parse(line);
    return typeof tombstone.id === 'string' && typeof tombstone.at === 'number' ? [tombstone] : [];
  } catch {
    // A line cut short by a crash: that forgetting was never acknowledged.
    return [];
  }
}

const parse = (bytes: Buffer) => bytes.toString().split('\n').filter(Boolean).flatMap(parseLine);
const hashOf = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');

/** Without a last line that is still being written. */
function wholeLines(machine: Machine): Buffer {
  const bytes = tombstoneBytes(machine) > 0 ? readFileSync(tombstoneFile(machine)) : Buffer.alloc(0);
  const last = Math.max(0, bytes.lastIndexOf('\n'));
  return parse(bytes.subarray(last)).length > 0 ? bytes : bytes.subarray(0, last);
}

/** Cheap enough to call in each transaction, which is where it must be called to see a concurrent forgetting. */
export function readTombstones(machine: Machine): Tombstones {
  const size = tombstoneBytes(machine);
  const cached = lastRead.get(machine);
  if (cached?.size === size) return cached.tombstones;
  const all = parse(wholeLines(machine));
  const byKey = Map.groupBy(all, ({ type, id }) => `${type}:${id}`);
  // One that was stamped by a clock that ran ahead would keep out work that is still to come.
  const reaches = (key: string, time: number) =>
    byKey.get(key)?.some(({ at }) => time <= at && !isAhead(at, machine.now())) ?? false;
  const tombstones: Tombstones = {
    all,
    expiredUntil: (byKey.get('expired:turns') ?? []).reduce((last, { at }) => Math.max(last, at), -1),
    covers: ({ id, sessionId, projectId, time }) =>
      byKey.has(`record:${id}`) ||
      byKey.has(`session:${sessionId}`) ||
      reaches(`project:${projectId}`, time) ||
      (id.startsWith('turn_') && reaches('expired:turns', time)),
  };
  lastRead.set(machine, { size, tombstones });
  return tombstones;
}

const endOf = (bytes: Buffer): Position => ({ bytes: bytes.length, hash: hashOf(bytes) });

export const tombstonesEnd = (machine: Machine): Position => endOf(wholeLines(machine));

/** Those that were added after `from`; all of them if that is no place in this file. */
export function tombstonesAfter(
  machine: Machine,
  from: Position,
): { tombstones: Tombstone[]; isKnownPlace: boolean; end: Position } {
  const bytes = wholeLines(machine);
  const isKnownPlace = hashOf(bytes.subarray(0, from.bytes)) === from.hash;
  return {
    tombstones: parse(bytes.subarray(isKnownPlace ? from.bytes : 0)),
    isKnownPlace,
    end: endOf(bytes),
  };
}

export function addTombstones(machine: Machine, tombstones: readonly Tombstone[]): void {
  if (tombstones.length === 0) return;
  const lines = tombstones.map((tombstone) => `\n${JSON.stringify(tombstone)}`).join('');
  appendFileSync(tombstoneFile(machine), lines, { mode: 0o600, flush: true });
  syncName(tombstoneFile(machine));
}
