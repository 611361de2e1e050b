import { mergedInto } from '../../base/projects/catalog.ts';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { DAY_MS } from '../../base/system/time.ts';
import type { Tombstone, TurnScope } from '../../base/tombstones/tombstones.ts';
import { IN_SCOPE, scopeValues } from './erase.ts';
import { carryOut } from './forgetting.ts';

export function countTurns(store: Store, scope: TurnScope): number {
  return store.get<{ n: number }>(`SELECT count(*) AS n FROM turns WHERE ${IN_SCOPE}`, scopeValues(scope))?.n ?? 0;
}

function tombstonesFor({ store, machine }: Mio, scope: TurnScope): Tombstone[] {
  // In a backup, the turns of a merged project still have its id.
  const merged = scope.projectId ? mergedInto(store, scope.projectId) : [];
  const scopes = [scope, ...merged.map((projectId) => ({ ...scope, projectId }))];
  return scopes.map((scope) => ({ type: 'deleted', id: 'turns', at: machine.now(), scope }));
}

/** Deletes from the store and the backups, and counts the store's. Once the settings allow it, the turns are read again. */
export async function deleteTurns(mio: Mio, ...scopes: TurnScope[]): Promise<number> {
  const tombstones = scopes.flatMap((scope) => tombstonesFor(mio, scope));
  return (await carryOut(mio, tombstones)).turns.length;
}

/** For good: lengthening `turnRetentionDays` afterwards does not bring them back. */
export async function deleteExpiredTurns(mio: Mio, { evenIfNoneIsStored = false } = {}): Promise<void> {
  const { store, machine } = mio;
  const { turnRetentionDays } = readSettings(store);
  if (turnRetentionDays === null) return;
  const before = Math.round(machine.now() - turnRetentionDays * DAY_MS);
  const newest = store.get<{ at: number }>(
    'SELECT started_at AS at FROM turns WHERE started_at < ? ORDER BY started_at DESC LIMIT 1',
    before,
  );
  if (!newest && !evenIfNoneIsStored) return;
  const forGood: Tombstone[] = newest ? [{ type: 'expired', id: 'turns', at: newest.at }] : [];
  await carryOut(mio, [...tombstonesFor(mio, { before }), ...forGood]);
}
