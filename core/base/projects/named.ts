// mio-agent-runtime took any word as a project. Such a project has a name and no folder.

import { redact } from '../redaction/redact.ts';
import type { Mio } from '../store/mio.ts';
import type { Store } from '../store/store.ts';
import { derivedId } from '../system/ids.ts';
import { projectById } from './identity.ts';

/** Where an old name leads, or would lead. */
export function oldProjectId(store: Store, given: string): string {
  const name = redact(given);
  const known = store.get<{ id: string }>('SELECT project_id AS id FROM legacy_project_names WHERE name = ?', name);
  const id = known?.id ?? derivedId('proj', 'named', name);
  return projectById(store, id)?.id ?? id;
}

/** The same, creating a project without folders if need be. */
export function namedProjectId({ store, machine }: Mio, given: string): string {
  const name = redact(given);
  const id = oldProjectId(store, name);
  if (store.get('SELECT 1 FROM legacy_project_names WHERE name = ?', name)) return id;
  store.write('projects', () => {
    store.run('INSERT OR IGNORE INTO projects (id, name, created_at) VALUES (?, ?, ?)', id, name, machine.now());
    store.run('INSERT OR IGNORE INTO legacy_project_names VALUES (?, ?)', name, id);
  });
  return id;
}

export function renameProject(store: Store, id: string, name: string): void {
  store.write('projects', () => store.run('UPDATE projects SET name = ? WHERE id = ?', redact(name), id));
}
