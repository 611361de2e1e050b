// Tombstones travel, but for those of retention and pruning, which are each machine's own affair.
// A forgotten project takes along what was recorded there in ignorance of the forgetting. No clock is needed to tell, since
// every machine receives before it sends: it is all that a machine holds on hearing of it, and all that the remote held.
import { z } from 'zod';
import { projectKey } from '../../base/projects/portable.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { readTombstones, type Tombstone, tombstoneBytes } from '../../base/tombstones/tombstones.ts';
import { codeOf } from '../../contract/errors.ts';
import { adoptTombstones } from '../data/erase.ts';
import { withRecords } from '../data/forget.ts';
import { carryOut } from '../data/forgetting.ts';
import { giveWay } from '../data/give-way.ts';
import { readState } from './ledger.ts';
import { readLink } from './link.ts';
import type { Project } from './projects.ts';

const MARKS_PER_WRITE = 10_000;

export const forgottenSchema = z.strictObject({
  table: z.literal('forgotten'),
  row: z.strictObject({
    type: z.enum(['record', 'session', 'project']),
    id: z.string().min(1).max(300),
    at: z.number(),
  }),
});

/** A project is named by its key, since its id may be another repository's elsewhere. */
export type Forgotten = z.output<typeof forgottenSchema>['row'];

/** A project can be forgotten more than once, and the time only tells those apart. */
const keyOf = ({ type, id, at }: Forgotten) => (type === 'project' ? `${type}:${id}:${at}` : `${type}:${id}`);

/** A project that was forgotten before this home joined is no affair of the others, who may have worked on it for years. */
function forgottenHere({ machine }: Mio): Map<string, Forgotten> {
  const forgottenBefore = readLink(machine)?.forgottenBefore ?? 0;
  const travelling = readTombstones(machine).all.flatMap((tombstone, place): Forgotten[] => {
    const { type, id, at } = tombstone;
    if (type === 'record' || type === 'session') return [{ type, id, at }];
    if (type !== 'project' || !tombstone.key || place < forgottenBefore) return [];
    return [{ type, id: tombstone.key, at: tombstone.stamp ?? at }];
  });
  return new Map(travelling.map((forgotten) => [keyOf(forgotten), forgotten]));
}

/** The keys of the projects whose forgetting has never been on the remote. */
export function projectsForgottenUntold(mio: Mio): Set<string> {
  const wasTold = (one: Forgotten) => mio.store.get('SELECT 1 FROM sync_tombstones WHERE key = ?', keyOf(one));
  const untold = forgottenToSend(mio).filter((one) => one.type === 'project' && !wasTold(one));
  return new Set(untold.map(({ id }) => id));
}

export function forgottenToSend(mio: Mio, all = false): Forgotten[] {
  const { store, machine } = mio;
  if (!all && readState(store)?.forgotten_bytes === tombstoneBytes(machine)) return [];
  return [...forgottenHere(mio)].flatMap(([key, forgotten]) => {
    const sent = store.get<{ doubted: number }>('SELECT doubted FROM sync_tombstones WHERE key = ?', key);
    // Only its records are told again: a machine that has joined meanwhile would take it for news, and lose the project.
    if (sent?.doubted) return forgotten.type === 'project' ? [] : forgotten;
    return all || !sent ? forgotten : [];
  });
}

export async function markOnRemote(store: Store, forgotten: Forgotten[]): Promise<void> {
  for (let start = 0; start < forgotten.length; start += MARKS_PER_WRITE) {
    const keys = JSON.stringify(forgotten.slice(start, start + MARKS_PER_WRITE).map(keyOf));
    store.write([], () => store.run('REPLACE INTO sync_tombstones (key) SELECT value FROM json_each(?)', keys));
    await giveWay(store);
  }
}

function projectTombstones(mio: Mio, { id: key, at: stamp }: Forgotten): Tombstone[] {
  const heard = { type: 'project', key, stamp, at: mio.machine.now() } as const;
  const ofNoProject = [{ ...heard, id: `not_${key}` }];
  const isThisOne = (own: Tombstone) => own.type === 'project' && own.key === key && (own.stamp ?? own.at) === stamp;
  // Nor does it reach a home that joins afterwards, or one that carried it out before it joined anew.
  if (!readState(mio.store)?.synced_at || readTombstones(mio.machine).all.some(isThisOne)) return ofNoProject;
  const ids = mio.store
    .all<Project>('SELECT id, name, remote FROM projects WHERE merged_into IS NULL')
    .filter((project) => projectKey(project) === key)
    .map(({ id }) => id);
  if (ids.length > 0) return ids.map((id) => ({ ...heard, id }));
  // Without an origin the key is an id, which may here be that of a repository that has one.
  return mio.store.get('SELECT 1 FROM projects WHERE id = ?', key) ? ofNoProject : [{ ...heard, id: key }];
}

/** Jobs and watches are this machine's alone, and would go with their project. */
function supervises(store: Store, { type, id }: Tombstone): boolean {
  const sql = 'SELECT 1 FROM jobs WHERE project_id = @id UNION ALL SELECT 1 FROM watches WHERE project_id = @id';
  return type === 'project' && store.get(sql, { id }) !== undefined;
}

/** Forgets here what was forgotten elsewhere. Answers how many records that erased. */
export async function forgetToo(mio: Mio, arriving: Forgotten[]): Promise<number> {
  if (arriving.length === 0) return 0;
  const known = forgottenHere(mio);
  const named = [...new Map(arriving.map((forgotten) => [keyOf(forgotten), forgotten])).values()]
    .filter((forgotten) => !known.has(keyOf(forgotten)))
    .flatMap((forgotten): Tombstone[] =>
      forgotten.type === 'project' ? projectTombstones(mio, forgotten) : [forgotten],
    )
    .flatMap((tombstone) => withRecords(mio, tombstone));
  const distinct = new Map(named.map((each) => [each.type === 'project' ? each : `${each.type}:${each.id}`, each]));
  const { spared = [], erased = [] } = Object.groupBy(distinct.values(), (tombstone) =>
    supervises(mio.store, tombstone) ? 'spared' : 'erased',
  );
  const count = erased.length > 0 ? await carryOutOrLeave(mio, erased) : 0;
  if (spared.length > 0) adoptTombstones(mio, spared);
  return count;
}

async function carryOutOrLeave(mio: Mio, tombstones: Tombstone[]): Promise<number> {
  const bytes = tombstoneBytes(mio.machine);
  try {
    const { notes, turns } = await carryOut(mio, tombstones);
    return notes.length + turns.length;
  } catch (error) {
    // A reader only keeps old pages on the disk, and the next call finishes that.
    if (codeOf(error) !== 'store_busy' || tombstoneBytes(mio.machine) === bytes) throw error;
    return 0;
  }
}
