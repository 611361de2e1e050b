import { tableNames } from '../../agents/adapter/sql-text.ts';
import type { DatabaseTranscripts, StoredSession } from '../../agents/adapter/transcripts.ts';
import { TurnRecorder, UNKNOWN_FORMAT } from '../../agents/turns/recorder.ts';
import type { Mio } from '../../base/store/mio.ts';
import { type Bookmark, bookmarkOf, type Checkpoint, type Position, TURNS_PER_CHECKPOINT } from './cursors.ts';
import { openHostDatabase } from './host-database.ts';
import type { LiveReadings } from './live-readings.ts';
import type { Source } from './places.ts';
import { mustReadAgain, type Rules } from './rules.ts';

interface DatabaseRead {
  source: Source;
  transcripts: DatabaseTranscripts;
  bookmark: Bookmark | undefined;
  fromStart: boolean;
  rules: Rules;
  live: LiveReadings | undefined;
}

/** A kept reading, brought up to date, if its turn is still running. */
function stillRunning(kept: TurnRecorder | undefined, session: StoredSession, source: Source, now: number) {
  return kept && session.readOn?.(kept) && kept.settlesAt(source.modifiedAt, now) ? kept : undefined;
}

function* readSession(
  read: DatabaseRead,
  session: StoredSession,
  bookmark: Bookmark | undefined,
  start: number,
  now: number,
): Generator<Omit<Checkpoint, 'bytesDone'>> {
  const { source, live } = read;
  const name = `${source.path} ${session.id}`;
  const kept = read.fromStart ? undefined : live?.take(name, bookmark?.cursor)?.turns;
  const running = stillRunning(kept, session, source, now);
  const turns = running ?? new TurnRecorder(start, session.activeAt);
  let from: Position | undefined = bookmark;
  let newLines = running ? 1 : 0;

  function checkpoint(version: string): Omit<Checkpoint, 'bytesDone'> {
    const to = { version, cursor: `${turns.openedAt}` };
    const point = {
      source,
      part: session.id,
      from,
      to,
      warning: turns.isOneSided ? UNKNOWN_FORMAT : turns.warning,
      isFromStart: !running && start === 0 && from === bookmark,
      turns: turns.takeClosed(),
      amendments: turns.takeAmendments(false),
      newLines,
    };
    [from, newLines] = [to, 0];
    return point;
  }

  for (const _row of running ? [] : session.read(turns, start)) {
    newLines++;
    if (turns.needsHistory) break;
    if (turns.closedCount >= TURNS_PER_CHECKPOINT) yield checkpoint('');
  }
  if (turns.needsHistory) return yield* readSession(read, session, bookmark && { ...bookmark, ...from }, 0, now);
  const settlesAt = turns.settlesAt(source.modifiedAt, now);
  const last = checkpoint(settlesAt ? '' : session.version);
  last.turns.push(...turns.openTurn(!settlesAt));
  last.amendments?.push(...turns.takeAmendments(true));
  if (settlesAt) live?.keep(name, last.to.cursor, { turns });
  yield { ...last, settlesAt };
}

/** Other settings may allow sessions that were passed over, so they are part of what a database looks like. */
export function databaseVersion(source: Source, rules: Rules): string {
  return `${source.version}:${rules.filterId}`;
}

async function openSessions(mio: Mio, source: Source, transcripts: DatabaseTranscripts) {
  const inFile = transcripts.sessionsInFile?.(source.path);
  if (inFile) return { sessions: inFile, close() {} };
  const { query, close } = await openHostDatabase(mio, source, transcripts);
  try {
    // A host that starts for the first time creates the file before its tables.
    return { sessions: tableNames(query).size === 0 ? [] : transcripts.sessions(query), close };
  } catch (error) {
    close();
    throw error;
  }
}

/** Reads only the sessions that have changed, each from the start of its last turn. */
export async function* readDatabase(mio: Mio, read: DatabaseRead): AsyncGenerator<Checkpoint> {
  const { source, transcripts, rules } = read;
  const { sessions, close } = await openSessions(mio, source, transcripts);
  let isSettling = false;
  try {
    for (const [index, session] of sessions.entries()) {
      const bookmark = bookmarkOf(mio.store, source, session.id);
      const fromStart = read.fromStart || mustReadAgain(bookmark, rules);
      if (session.activeAt < rules.oldest || (!fromStart && bookmark?.version === session.version)) continue;
      // The cursor stays at the last turn's start even if the user has undone that turn: later rows sort after it.
      const start = fromStart ? 0 : Number(bookmark?.cursor ?? 0);
      const bytesDone = Math.floor((source.size * index) / sessions.length);
      for (const point of readSession({ ...read, fromStart }, session, bookmark, start, mio.machine.now())) {
        isSettling ||= point.settlesAt !== undefined;
        yield { ...point, bytesDone };
      }
    }
  } finally {
    close();
  }
  yield {
    source,
    part: '',
    from: read.bookmark,
    to: { version: isSettling ? '' : databaseVersion(source, rules), cursor: null },
    warning: null,
    isFromStart: true,
    turns: [],
    newLines: 0,
    bytesDone: source.size,
  };
}
