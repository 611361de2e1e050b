import type { Message } from '../../contract/message.ts';
import type { Fields } from '../turns/fields.ts';
import type { TurnRecorder } from '../turns/recorder.ts';
import type { HostHome, Surroundings } from './home.ts';

/** Both patterns are matched against paths below a root, written with forward slashes. */
export interface Layout {
  /** The folders worth entering. */
  folders: RegExp;
  files: RegExp;
}

export interface Place extends Layout {
  root: string;
}

interface Whereabouts {
  /** Below each home's data folder. */
  layout: Layout;
  /** For a host whose user can keep sessions outside its home. */
  moved?: {
    find(home: HostHome, surroundings: Surroundings): string | undefined;
    place(path: string): Place;
  };
}

/** Takes one record, and answers whether it was of a kind that it knows. */
export type RecordReader = (record: Fields) => boolean;

/**
 * JSON lines, perhaps compressed (`.zst`), or a single JSON document (`.json`). Nothing is saved between reads but
 * positions: a reader that resumes is given the file's first record, then all from the one that began the last turn.
 */
export interface FileTranscripts extends Whereabouts {
  kind: 'files';
  /** Set when at most the prompts carry a time, so that the file's own has to do. */
  untimed?: true;
  /** Set when the reader counts what came before, so that it cannot begin in the middle. */
  counts?: true;
  /** For a format that people write. Says what is wrong with a record, which is then skipped and named by its line. */
  faultOf?(record: Fields): Message | undefined;
  reader(turns: TurnRecorder, path: string): RecordReader;
}

export type Query = (sql: string) => Fields[];

export interface StoredSession {
  id: string;
  /** Changes whenever the session does. */
  version: string;
  activeAt: number;
  /** Records its turns from `position` on, yielding after each row. Sets `turns.position` as it goes. */
  read(turns: TurnRecorder, position: number): Iterable<void>;
  /**
   * Adds to a running turn what was written since it was read, from the row at `turns.position`, which may have changed.
   * Answers false for anything but plain progress; the turn is then read from its start, as it is once it ends.
   */
  readOn?(turns: TurnRecorder): boolean;
}

export interface DatabaseTranscripts extends Whereabouts {
  kind: 'database';
  /** The most recently active first. */
  sessions(query: Query): StoredSession[];
  /** For an older store of plain files that the layout takes in too. Undefined for a path that is a database. */
  sessionsInFile?(path: string): StoredSession[] | undefined;
  /** Arguments with which the host's own command prints a query's rows as JSON, for when the file stays locked. */
  queryArguments?(path: string, sql: string): { args: string[]; env: Record<string, string> };
}

export type HostTranscripts = FileTranscripts | DatabaseTranscripts;
