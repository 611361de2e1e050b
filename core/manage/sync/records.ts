// What holds for a record whichever way it goes: its line, and whether it may pass.
import { z } from 'zod';
import { exclusionGate, readLimits } from '../../base/kept-out/gate.ts';
import type { Relation } from '../../base/projects/kin.ts';
import { readSettings } from '../../base/settings/settings.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { rowSchema } from '../data/export-line.ts';
import type { Row } from '../data/portable.ts';
import { type Project, projectSchema } from './projects.ts';
import { TABLES, type Table } from './tables.ts';

export const recordSchema = z.strictObject({
  table: z.enum(TABLES),
  row: rowSchema(),
  project: projectSchema.optional(),
});

export type RecordLine = z.output<typeof recordSchema>;

/** All that decides which records pass. When it changes, the remote's are looked at again. */
export function termsOf(store: Store): string {
  const { excludedHosts, excludedProjects, unsyncedProjects, historyDays, turnRetentionDays } = readSettings(store);
  const times = store.all('SELECT * FROM exclusions');
  return JSON.stringify([excludedHosts, excludedProjects, unsyncedProjects, historyDays, turnRetentionDays, times]);
}

export type MayTravel = (table: Table, row: Row, project: Project | undefined) => boolean;

/** Nothing of a project that is kept off sync, and nothing that was said where Mio is not to listen. */
export function travelGate(mio: Mio): MayTravel {
  const limits = { ...readLimits(mio), times: [] };
  const { unsyncedProjects } = readSettings(mio.store);
  const excluded = exclusionGate(mio, limits);
  const unsynced = exclusionGate(mio, { ...limits, excludedHosts: [], excludedProjects: unsyncedProjects });
  return (table, row, project) => {
    // A dismissal is hashes alone.
    if (table === 'dismissed_fixes') return true;
    const folder = typeof row.cwd === 'string' ? row.cwd : null;
    const relation: Relation = { projectId: project?.id, origin: project?.remote ?? undefined, folder };
    const gates = table === 'notes' ? [unsynced] : [unsynced, excluded];
    return gates.every((until) => until(String(row.host), relation) !== Number.POSITIVE_INFINITY);
  };
}
