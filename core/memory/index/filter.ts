import type { Period } from '../../base/dates/moment.ts';
import type { RecordType } from '../../contract/memory.ts';

export interface Filter {
  /** Null for every project. */
  projectId: string | null;
  /** The projects that hold this one as a submodule. Their notes count as its own. */
  around?: readonly string[];
  /** Without it, a project's records and the global notes. */
  scope?: 'project' | 'global';
  types?: readonly RecordType[];
  kind?: string;
  tags?: string[];
  host?: string;
  since?: number;
  until?: number;
  pinned?: boolean;
  archived?: boolean;
  /** The ids of notes to leave out. */
  unseen?: readonly string[];
}

export const TABLES = { note: 'notes', turn: 'turns', fix: 'fixes' } as const;
export const TIME_COLUMNS = { note: 'created_at', turn: 'started_at', fix: 'created_at' } as const;

/** Whether a note of that project, or a global one, is seen from the filter's. */
export function seesNotesOf({ projectId, around = [] }: Pick<Filter, 'projectId' | 'around'>, owner: string | null) {
  return projectId === null || [null, projectId, ...around].includes(owner);
}

export function within(filter: Filter, { from, to }: Period): Filter {
  return { ...filter, since: Math.max(from, filter.since ?? from), until: Math.min(to, filter.until ?? to) };
}

export function searchedTypes(filter: Filter): RecordType[] {
  const notesOnly = filter.scope === 'global' || filter.tags?.length || filter.pinned || filter.archived;
  // Agents ask for the kind "fix" or "turn" and mean the type.
  return (filter.types ?? (Object.keys(TABLES) as RecordType[])).filter(
    (type) => type === 'note' || (!notesOnly && (filter.kind ?? type) === type),
  );
}

/** SQL conditions on the record `r` for all but the project and archiving, which the index's shelves settle. */
export function conditions(type: RecordType, filter: Filter): string[] {
  const isNote = type === 'note';
  return [
    filter.host !== undefined && 'r.host = @host',
    filter.since !== undefined && `r.${TIME_COLUMNS[type]} >= @since`,
    filter.until !== undefined && `r.${TIME_COLUMNS[type]} < @until`,
    isNote && filter.kind !== undefined && 'r.kind = @kind COLLATE NOCASE',
    isNote && filter.unseen?.length && 'r.id NOT IN (SELECT value FROM json_each(@unseen))',
    isNote && filter.pinned && 'r.pinned AND r.superseded_by IS NULL',
    isNote &&
      filter.tags?.length &&
      `NOT EXISTS (SELECT 1 FROM json_each(@tags) AS wanted
         WHERE lower(wanted.value) NOT IN (SELECT lower(value) FROM json_each(r.tags)))`,
  ].filter((condition) => typeof condition === 'string');
}

export function parameters({ projectId, host, since, until, kind, tags, unseen }: Filter): object {
  return {
    projectId,
    host,
    since,
    until,
    kind,
    tags: JSON.stringify(tags ?? []),
    unseen: JSON.stringify(unseen ?? []),
  };
}
