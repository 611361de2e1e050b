import type { ObservedTurn } from '../../agents/turns/draft.ts';
import type { Amendment } from '../../agents/turns/recorder.ts';
import type { Store } from '../../base/store/store.ts';
import type { SourceName } from '../../contract/host-names.ts';
import type { Message } from '../../contract/message.ts';
import type { Source } from './places.ts';

/** A row of `transcripts`. */
export interface Bookmark {
  version: string;
  cursor: string | null;
  warning: string | null;
  skippedBy: string | null;
  readAt: number;
}

export type Position = Pick<Bookmark, 'version' | 'cursor'>;

/** Turns and the position after them, which are stored together or not at all. */
export interface Checkpoint {
  source: Source;
  part: string;
  /** What must still be stored for this to follow on from it. */
  from: Position | undefined;
  to: Position;
  warning: Message | null;
  /** Whether the reading began at the start, so that what earlier ones left out no longer counts. */
  isFromStart: boolean;
  turns: ObservedTurn[];
  /** Applied after `turns`. */
  amendments?: Amendment[];
  /** Set when the turns have only the file's time, which moves on. */
  untimed?: boolean;
  newLines: number;
  /** How much of the source has been gone through. */
  bytesDone: number;
  /** Set when the last turn will count as ended if nothing is written until then. */
  settlesAt?: number;
  /** Damage that was stepped over. Told once, since nobody can mend it. */
  notice?: Message;
}

/** Keeps each transaction short. */
export const TURNS_PER_CHECKPOINT = 8;

const COLUMNS = 'version, cursor, warning, skipped_by AS skippedBy, read_at AS readAt';

export function bookmarkOf(store: Store, { host, path }: Source, part = ''): Bookmark | undefined {
  return store.get(`SELECT ${COLUMNS} FROM transcripts WHERE host = ? AND path = ? AND part = ?`, host, path, part);
}

/** By path, those of a host's files. */
export function fileBookmarks(store: Store, host: SourceName): Map<string, Bookmark> {
  const sql = `SELECT path, ${COLUMNS} FROM transcripts WHERE host = ? AND part = ''`;
  return new Map(store.all<Bookmark & { path: string }>(sql, host).map((row) => [row.path, row]));
}

export function isSamePosition(a: Position | undefined, b: Position | undefined): boolean {
  return a?.version === b?.version && a?.cursor === b?.cursor;
}

export function saveBookmark(store: Store, { host, path }: Source, part: string, bookmark: Bookmark): void {
  store.run(
    'INSERT OR REPLACE INTO transcripts VALUES (@host, @path, @part, @version, @cursor, @warning, @skippedBy, @readAt)',
    { host, path, part, ...bookmark },
  );
}

export function dropBookmarks(store: Store, host: SourceName, paths: string[]): void {
  if (paths.length === 0) return;
  store.write('observer', () =>
    store.run(
      'DELETE FROM transcripts WHERE host = ? AND path IN (SELECT value FROM json_each(?))',
      host,
      JSON.stringify(paths),
    ),
  );
}
