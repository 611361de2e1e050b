import { projectById } from '../projects/identity.ts';
import { kinOf, type Relation } from '../projects/kin.ts';
import { readSettings } from '../settings/settings.ts';
import type { Mio } from '../store/mio.ts';
import type { Store } from '../store/store.ts';

/** A host or project that was let back in. What it began before `until` stays unread. */
export interface ExcludedTime {
  kind: 'host' | 'project';
  subject: string;
  until: number;
}

export interface Pause {
  began: number;
  ended: number | null;
}

export function pausesOf(store: Store): Pause[] {
  return store.all('SELECT began_at AS began, ended_at AS ended FROM pauses ORDER BY began_at, ended_at');
}

export function excludedTimes(store: Store): ExcludedTime[] {
  return store.all('SELECT kind, subject, until FROM exclusions ORDER BY kind, subject');
}

/** Call inside a write. */
export function addExcludedTime(store: Store, time: ExcludedTime): void {
  store.run(
    'INSERT INTO exclusions VALUES (@kind, @subject, @until) ON CONFLICT DO UPDATE SET until = max(until, excluded.until)',
    time,
  );
}

export function mergedId(store: Store, id: string): string {
  return projectById(store, id)?.id ?? id;
}

/** Which of the projects `ids` this work counts as. */
export function coveringProjects(mio: Mio, ids: readonly string[], relation: Relation): string[] {
  if (ids.length === 0) return [];
  const kin = kinOf(mio, relation);
  return ids.filter((id) => kin.has(mergedId(mio.store, id)));
}

export function isExcluded(mio: Mio, host: string, relation: Relation): boolean {
  const { excludedHosts, excludedProjects } = readSettings(mio.store);
  return excludedHosts.includes(host) || coveringProjects(mio, excludedProjects, relation).length > 0;
}

export function projectsNamedByRules(store: Store): string[] {
  const { excludedProjects, silentProjects, unsyncedProjects } = readSettings(store);
  const letIn = excludedTimes(store).flatMap(({ kind, subject }) => (kind === 'project' ? subject : []));
  return [
    ...new Set(
      [...excludedProjects, ...silentProjects, ...unsyncedProjects, ...letIn].map((id) => mergedId(store, id)),
    ),
  ];
}
