import { extraFields } from '../../base/store/extra-fields.ts';
import type { Store } from '../../base/store/store.ts';
import { isoTime } from '../../base/system/text.ts';
import type { Note } from '../../contract/memory.ts';

export interface NoteRow {
  seq: number;
  id: string;
  project_id: string | null;
  /** The project's name. */
  project: string | null;
  content: string;
  kind: string;
  tags: string;
  paths: string;
  cues: string;
  branch: string | null;
  host: string | null;
  session_id: string | null;
  pinned: number;
  superseded_by: string | null;
  archived_at: number | null;
  reuse_count: number;
  fingerprint: string | null;
  extra: string | null;
  inherited: string | null;
  versions: string | null;
  rivals: string | null;
  twins: string | null;
  machine: string | null;
  created_at: number;
  updated_at: number;
}

/** Gives `NoteRow`s; add a `WHERE`. */
export const SELECT_NOTES = 'SELECT *, (SELECT name FROM projects WHERE id = project_id) AS project FROM notes';

/** Neither archived nor superseded. */
export const IS_CURRENT = 'archived_at IS NULL AND superseded_by IS NULL';

/** A repository's note is known by its id, which no edit, import or restore changes. */
export const REPOSITORY_PREFIX = 'mem_repo';
export const IS_REPOSITORYS = `id GLOB '${REPOSITORY_PREFIX}_*'`;
export const IS_OWN = `id NOT GLOB '${REPOSITORY_PREFIX}_*'`;
export const isRepositoryNote = (id: string): boolean => id.startsWith(`${REPOSITORY_PREFIX}_`);

export function noteRow(store: Store, id: string): NoteRow | undefined {
  return store.get(`${SELECT_NOTES} WHERE id = ?`, id);
}

/** The notes that replaced this one, nearest first. Imported notes can form a ring, which ends the chain. */
export function successors(store: Store, note: NoteRow): NoteRow[] {
  const chain = new Map([[note.id, note]]);
  let next = note.superseded_by && noteRow(store, note.superseded_by);
  while (next && !chain.has(next.id)) {
    chain.set(next.id, next);
    next = next.superseded_by && noteRow(store, next.superseded_by);
  }
  return [...chain.values()].slice(1);
}

export function toNote(row: NoteRow): Note {
  const { file } = extraFields(row.extra);
  return {
    id: row.id,
    content: row.content,
    kind: row.kind,
    tags: JSON.parse(row.tags),
    paths: JSON.parse(row.paths),
    cues: JSON.parse(row.cues),
    project: row.project,
    projectId: row.project_id,
    branch: row.branch,
    host: row.host,
    sessionId: row.session_id,
    ...(typeof file === 'string' && { file }),
    ...(isRepositoryNote(row.id) && { repository: true }),
    pinned: row.pinned === 1,
    archived: row.archived_at !== null,
    supersededBy: row.superseded_by,
    timestamp: isoTime(row.created_at),
    updatedAt: isoTime(row.updated_at),
    ...(row.machine && { machine: row.machine }),
    ...(row.rivals && { otherTexts: JSON.parse(row.rivals).map(({ text }: { text: string }) => text) }),
  };
}
