// A project travels with each record that belongs to it, without its folders.
import { z } from 'zod';
import { projectById, saveProject } from '../../base/projects/identity.ts';
import { redact } from '../../base/redaction/redact.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { createMerger } from '../data/merge-rows.ts';

export const projectSchema = z.strictObject({
  id: z.string().min(1).max(200),
  name: z.string().max(4096),
  remote: z.string().max(4096).nullable(),
});

export type Project = z.output<typeof projectSchema>;

export function travellingProject(store: Store, id: string): Project | undefined {
  const found = store.get<Project>(
    'SELECT id, name, remote FROM projects WHERE id = ?',
    projectById(store, id)?.id ?? id,
  );
  return found && { ...found, name: redact(found.name), remote: found.remote && redact(found.remote) };
}

/** The project's id here, where it gets a row if it has none. Call it inside a write. */
export function admitProject(mio: Mio, project: Project): string {
  const { store, machine } = mio;
  const merger = createMerger(mio, 'sync');
  merger.merge('projects', { ...project, name: redact(project.name), created_at: machine.now() });
  const id = merger.localProject(project.id) ?? project.id;
  const cameWithoutOrigin = store.get(
    'SELECT 1 FROM projects WHERE id = ? AND remote IS NULL AND id NOT IN (SELECT project_id FROM project_roots)',
    id,
  );
  if (cameWithoutOrigin && project.remote) saveProject(mio, { id, name: project.name }, project.remote);
  return id;
}
