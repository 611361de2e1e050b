import { z } from 'zod';
import { redact } from '../redaction/redact.ts';
import type { Mio } from '../store/mio.ts';
import type { Store } from '../store/store.ts';
import { derivedId } from '../system/ids.ts';
import { projectById } from './identity.ts';
import { ownersWhere } from './owners.ts';

export const markSchema = () =>
  z.object({
    folder: z.string().optional(),
    made: z.number().optional(),
    first: z.tuple([z.string(), z.number()]).optional(),
    origin: z.string().optional(),
  });

/** All that a project is recognised by. */
export const identitySchema = () =>
  z.object({
    id: z.string().min(1),
    name: z.string(),
    remote: z.string().nullable(),
    formerRemotes: z.array(z.string()),
    mergedInto: z.string().nullable(),
    roots: z.array(
      z.object({ root: z.string(), isRepository: z.int(), mark: markSchema().optional(), until: z.int().nullable() }),
    ),
  });

export type Identity = z.output<ReturnType<typeof identitySchema>>;

/** The same on every machine for one repository, and no text. */
export function projectKey({ id, remote }: Pick<Identity, 'id' | 'remote'>): string {
  return remote ? derivedId('origin', remote.toLowerCase()) : id;
}

/** Of these projects, each followed by those that were merged into it. */
export function identitiesOf(store: Store, ids: readonly string[]): Identity[] {
  return ids
    .flatMap((id) =>
      store.all<Pick<Identity, 'id' | 'name' | 'remote' | 'mergedInto'> & { former: string | null }>(
        `SELECT id, name, remote, former_remotes AS former, merged_into AS mergedInto FROM projects
         WHERE ? IN (id, merged_into) ORDER BY merged_into, id`,
        id,
      ),
    )
    .map(({ former, ...project }) => ({
      ...project,
      formerRemotes: JSON.parse(former ?? '[]'),
      roots: ownersWhere(store, 'id = @id', { id: project.id }).map(({ root, isRepository, mark, until }) => ({
        root,
        isRepository,
        mark,
        until,
      })),
    }));
}

function adopt({ store, machine }: Mio, { id, name, remote, formerRemotes, mergedInto, roots }: Identity): void {
  const into = (mergedInto && projectById(store, mergedInto)?.id) ?? null;
  const own = store.get<{ remote: string | null; former: string | null }>(
    'SELECT remote, former_remotes AS former FROM projects WHERE id = ?',
    id,
  );
  const present = own?.remote ?? remote;
  const others = new Set([...JSON.parse(own?.former ?? '[]'), ...formerRemotes, remote ?? present]);
  others.delete(present);
  store.run(
    `INSERT INTO projects (id, name, remote, former_remotes, merged_into, created_at) VALUES (?, ?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET remote = excluded.remote, former_remotes = excluded.former_remotes`,
    id,
    redact(name),
    present,
    others.size > 0 ? JSON.stringify([...others]) : null,
    into,
    machine.now(),
  );
  const owner = projectById(store, id)?.id ?? id;
  for (const { root, isRepository, mark, until } of roots) {
    const json = mark ? JSON.stringify(mark) : null;
    store.run('INSERT OR IGNORE INTO project_roots VALUES (?, ?, ?, ?, ?)', root, owner, isRepository, json, until);
  }
}

/**
 * Makes another store's projects known here, displacing nothing. Call it inside a write. Answers, by id, the projects
 * that each stands for: more than one where they were merged there and are not here.
 */
export function adoptProjects(mio: Mio, identities: readonly Identity[]): Map<string, string[]> {
  for (const identity of identities) adopt(mio, identity);
  const families = Map.groupBy(identities, ({ id, mergedInto }) => mergedInto ?? id);
  return new Map(
    identities.map(({ id, mergedInto }) => [id, families.get(mergedInto ?? id)?.map((member) => member.id) ?? []]),
  );
}
