import { z } from 'zod';
import { validate } from '../../base/operations/validate.ts';
import { projectById } from '../../base/projects/identity.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Store } from '../../base/store/store.ts';
import { derivedId } from '../../base/system/ids.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { indexNote } from '../../memory/notes/indexing.ts';
import { meetNote } from '../../memory/notes/meeting.ts';
import type { StoredNote } from '../../memory/notes/versions.ts';
import { digestTurn } from '../../memory/observer/turn-indexing.ts';
import type { SaidTerms } from '../../memory/terms/text.ts';
import { recountReuse } from '../insights/reuse-rows.ts';
import { insertRow, type Row } from './portable.ts';

export type Source = 'backup' | 'export' | 'sync';

interface Merging {
  mode?: 'replace';
  /** A turn's search terms, if they are made already. */
  said?: SaidTerms | undefined;
}

export interface Merger {
  /** Returns whether the row added or changed anything. Call it inside a write. */
  merge(table: string, row: Row, how?: Merging): boolean;
  /** What the other store's project is here. */
  localProject(id: Row[string]): string | undefined;
}

const originsOf = ({ remote, former_remotes }: Row): string[] =>
  [remote ?? [], JSON.parse(String(former_remotes ?? '[]'))].flat().map((origin) => origin.toLowerCase());

/** An id comes from a path, at which two machines can have different repositories. */
function isOtherRepository(store: Store, row: Row): boolean {
  const family = store.all<Row>('SELECT * FROM projects WHERE ? IN (id, merged_into)', String(row.id));
  const [ours, theirs] = [family.flatMap(originsOf), originsOf(row)];
  return ours.length > 0 && theirs.length > 0 && !theirs.some((origin) => ours.includes(origin));
}

const noteSchema = () => {
  const text = z.string().nullable().default(null);
  const list = z.string().default('[]');
  return z.object({
    ...{ id: z.string().min(1), kind: z.string(), content: z.string(), created_at: z.int(), updated_at: z.int() },
    ...{ tags: list, paths: list, cues: list, inherited: text, extra: text, fingerprint: text },
    ...{ project_id: text, branch: text, host: text, session_id: text, machine: text, superseded_by: text },
    ...{ pinned: z.int().default(0), archived_at: z.int().nullable().default(null), reuse_count: z.int().default(0) },
    ...{ versions: text, rivals: text, twins: text },
  });
};

let wholeNote: ReturnType<typeof noteSchema> | undefined;

export function asNote(row: Row): StoredNote {
  wholeNote ??= noteSchema();
  return validate(wholeNote, row);
}

/**
 * Takes in another store's rows, projects first. A note with versions is merged field by field. Of two versions of any
 * other record the later stays, unless told to replace.
 */
export function createMerger(mio: Mio, source: Source = 'backup'): Merger {
  const { store } = mio;
  const ownProjects = new Set(store.all<{ id: string }>('SELECT id FROM projects').map(({ id }) => id));
  const localIds = new Map<string, string>();

  const localProject = (id: Row[string]) => localIds.get(String(id)) ?? projectById(store, String(id))?.id;

  function requireProject(id: Row[string]): string {
    const local = localProject(id);
    if (!local) throw new MioError('invalid_input', say('Its project {id} is not in the file.', { id }));
    return local;
  }

  /** A file's own clones stay apart, as its home had them. A sync has to choose, or no project would meet. */
  function cloneOf(origin: string | number | null): string | undefined {
    const clones = store.all<{ id: string }>(
      'SELECT id FROM projects WHERE remote = ? COLLATE NOCASE AND merged_into IS NULL ORDER BY rowid',
      origin,
    );
    if (source === 'sync') return clones[0]?.id;
    const own = clones.filter(({ id }) => ownProjects.has(id));
    return own.length === 1 ? own[0]?.id : undefined;
  }

  function mergeRecord(table: string, row: Row, { mode, said }: Merging = {}): boolean {
    if (table === 'notes' && source !== 'backup' && row.versions) return meetNote(mio, asNote(row));
    // A note without versions is from a release that had none. If it is the later, it counts as an edit made here.
    const { versions: _, ...unversioned } = row;
    if (!insertRow(store, table, source === 'backup' ? row : unversioned, mode)) return false;
    if (table === 'notes') indexNote(mio, String(row.id));
    if (table === 'turns') digestTurn(mio, String(row.id), said);
    return true;
  }

  function mergeProject(row: Row): boolean {
    const given = String(row.id);
    const id =
      source !== 'backup' && isOtherRepository(store, row) ? derivedId('proj', given, String(row.remote)) : given;
    const known = projectById(store, id);
    if (known && id !== given) localIds.set(given, known.id);
    if (known) return false;
    const sameRepository = cloneOf(row.remote ?? null);
    const into = row.merged_into ? requireProject(row.merged_into) : (sameRepository ?? null);
    localIds.set(given, into ?? id);
    return insertRow(store, 'projects', { ...row, id, merged_into: into });
  }

  const merge: Merger['merge'] = (table, given, how) => {
    if (table === 'projects') return mergeProject(given);
    const id = String(given.id);
    const row = given.project_id ? { ...given, project_id: requireProject(given.project_id) } : given;
    if (!mergeRecord(table, row, how)) return false;
    // A note's count arrives with the note, and knows only the other store's reuses.
    if (table === 'reuses') recountReuse(store, String(row.experience_id));
    else if (table === 'notes' && store.get('SELECT 1 FROM reuses WHERE experience_id = ?', id))
      recountReuse(store, id);
    return true;
  };
  return { merge, localProject };
}
