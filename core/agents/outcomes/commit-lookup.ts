import type { Store } from '../../base/store/store.ts';

/** Git prints no shorter hash when it commits. */
const SHORTEST_STORED = 7;

const select = (where: string) =>
  `SELECT id FROM turns WHERE seq IN (SELECT turn_seq FROM turn_commits WHERE ${where}) ORDER BY started_at, seq`;

/** The ids of the turns that made a commit, oldest first. Either hash may be the shorter one. */
export function turnsOfCommit(store: Store, typed: string): string[] {
  const hash = typed.toLowerCase();
  if (!/^[\da-f]{4,64}$/.test(hash)) return [];
  const sql = select(`hash >= @start AND hash < @start || 'g' AND (instr(hash, @hash) = 1 OR instr(@hash, hash) = 1)`);
  return store.all<{ id: string }>(sql, { start: hash.slice(0, SHORTEST_STORED), hash }).map(({ id }) => id);
}

/** The same by subject, for a commit whose hash was never shown or has changed since. */
export function turnsOfSubject(store: Store, subject: string): string[] {
  return store.all<{ id: string }>(select('subject = ?'), subject).map(({ id }) => id);
}
