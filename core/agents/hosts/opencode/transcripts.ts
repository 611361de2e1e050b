import { hash } from 'node:crypto';
import { basename, dirname, resolve } from 'node:path';
import { knownColumns, sqlString, tableNames } from '../../adapter/sql-text.ts';
import type { DatabaseTranscripts, Layout, Query, StoredSession } from '../../adapter/transcripts.ts';
import { type Fields, fields, items, parseFields, parseJson, text, timeOf } from '../../turns/fields.ts';
import { type TurnRecorder, UNKNOWN_FORMAT } from '../../turns/recorder.ts';
import { sessionInFile } from './transcripts-json.ts';
import { type Message, messageReader, type Session, toMessage } from './transcripts-messages.ts';

const PAGE_ROWS = 100;

/** Pages keep a long session out of memory, and keep no read open while the host wants to checkpoint. */
function* pagesOf(query: Query, select: string): Generator<Fields[]> {
  for (let offset = 0, isLast = false; !isLast; offset += PAGE_ROWS) {
    const rows = query(`${select} LIMIT ${PAGE_ROWS} OFFSET ${offset}`);
    isLast = rows.length < PAGE_ROWS;
    if (rows.length > 0) yield rows;
  }
}

/** A session's messages from a position on, each with its own. */
type Rows = Iterable<[position: number, message: Message]>;

function* rowsOfVersion1(query: Query, session: Session, from: number): Rows {
  const select = `SELECT id, time_created, data FROM message
    WHERE session_id = ${sqlString(session.id)} AND time_created >= ${from} ORDER BY time_created, id`;
  for (const rows of pagesOf(query, select)) {
    const ids = rows.map(({ id }) => sqlString(text(id))).join(', ');
    const partRows = query(`SELECT message_id, data FROM part WHERE message_id IN (${ids}) ORDER BY message_id, id`);
    const parts = Map.groupBy(partRows, ({ message_id }) => message_id);
    for (const row of rows) {
      const own = (parts.get(row.id) ?? []).map(({ data }) => fields(parseFields(data)));
      yield [Number(row.time_created), toMessage(row, own)];
    }
  }
}

function* rowsOfVersion2(query: Query, session: Session, from: number): Rows {
  const select = `SELECT id, type, seq, time_created, data FROM session_message
    WHERE session_id = ${sqlString(session.id)} AND seq >= ${from} ORDER BY seq`;
  for (const rows of pagesOf(query, select)) for (const row of rows) yield [Number(row.seq), toMessage(row)];
}

function* read(rows: Rows, session: Session, turns: TurnRecorder): Iterable<void> {
  const take = messageReader(turns, session);
  for (const [position, message] of rows) {
    turns.position = position;
    take(message);
    yield;
  }
}

/** Only the agent's replies can be taken twice. If the row that was read last is gone, the user has undone it. */
function readOn(rows: Rows, session: Session, turns: TurnRecorder): boolean {
  const take = messageReader(turns, session);
  let hasMetLast = false;
  for (const [position, message] of rows) {
    hasMetLast ||= position === turns.position;
    if (!hasMetLast || message.type !== 'assistant' || message.data.summary) return false;
    turns.position = position;
    take(message);
  }
  return hasMetLast;
}

/** The tables of one major version. */
interface Generation {
  table: string;
  rowsOf: typeof rowsOfVersion1;
  messages: string;
  /** Holds for every prompt among them, and for few others. */
  isPrompt: string;
}

const VERSION_1: Generation = {
  table: 'session',
  rowsOf: rowsOfVersion1,
  messages: 'message',
  isPrompt: `data LIKE '%"user"%'`,
};
const VERSION_2: Generation = {
  table: 'session_v2',
  rowsOf: rowsOfVersion2,
  messages: 'session_message',
  isPrompt: "type IN ('user', 'synthetic')",
};

/** `/undo` first points at a message, and with the next prompt deletes that one and all after it. */
function standingPrompts(query: Query, { messages, isPrompt }: Generation, row: Fields): number[] {
  const timesWhere = (condition: string) =>
    query(
      `SELECT time_created, iif(json_valid(data), json_extract(data, '$.time.created'), NULL) AS created
       FROM ${messages} WHERE session_id = ${sqlString(text(row.id))} AND ${condition}`,
    ).map(({ created, time_created }) => timeOf(created) ?? timeOf(time_created) ?? 0);
  const undoneFrom = text(parseFields(row.revert)?.messageID);
  const [end = Infinity] = undoneFrom ? timesWhere(`id = ${sqlString(undoneFrom)}`) : [];
  return timesWhere(isPrompt).filter((time) => time < end);
}

function toSession(row: Fields, all: Map<unknown, Fields>): Session {
  const ancestors = new Set([row.id]);
  for (const id of ancestors) ancestors.add(all.get(id)?.parent_id ?? id);
  const root = all.get([...ancestors].at(-1));
  // `opencode run` has nobody to ask.
  const rules = items(parseJson(text(root?.permission)));
  return {
    id: text(row.id),
    rootId: text([...ancestors].at(-1)),
    directory: text(row.directory),
    title: text(row.title),
    createdAt: Number(row.time_created),
    headless: rules.some(({ permission, action }) => permission === 'question' && action === 'deny'),
  };
}

function sessions(query: Query): StoredSession[] {
  const tables = tableNames(query);
  const hasMovedParts = tables.has('session_part') && query('SELECT 1 FROM session_part LIMIT 1').length > 0;
  // `time_updated` lags behind the last write, and this counter does not.
  const changes = tables.has('event_sequence')
    ? 'SELECT seq FROM event_sequence WHERE aggregate_id = sessions.id'
    : "SELECT count(*) || ':' || max(time_updated) FROM message WHERE session_id = sessions.id";
  const listed = ({ table }: Generation) => {
    const columns = knownColumns(query, table, ['id', 'title', 'revert', 'permission']) || 'id';
    const rows = query(
      `SELECT ${columns}, parent_id, directory, time_created, time_updated, (${changes}) AS changes
       FROM ${table} AS sessions ORDER BY time_updated DESC`,
    );
    return new Map(rows.map((row) => [row.id, row]));
  };
  const newer = tables.has('session_v2') ? listed(VERSION_2) : new Map<unknown, Fields>();
  const older = !tables.has('session_v2') || tables.has('message') ? listed(VERSION_1) : new Map<unknown, Fields>();

  function stored(generation: Generation, row: Fields, all: Map<unknown, Fields>): StoredSession {
    const { table, rowsOf } = generation;
    const session = toSession(row, all);
    // An upgrade keeps the old tables and 1.x can go on writing to them. So each has its own cursor, and a turn that
    // one lacks is known to be undone only if it began after the other's last write.
    const twin = (all === newer ? older : newer).get(row.id);
    const stretch = { from: timeOf(twin?.time_updated) ?? 0, until: Number.MAX_SAFE_INTEGER };
    return {
      id: `${table}:${session.id}`,
      version: `${row.time_updated}:${row.changes}:${hash('sha256', `${row.title}:${row.revert}`).slice(0, 8)}`,
      activeAt: timeOf(row.time_updated) ?? 0,
      *read(turns, position) {
        if (hasMovedParts) turns.warning = UNKNOWN_FORMAT;
        yield* read(rowsOf(query, session, position), session, turns);
        if (!row.parent_id) turns.undoDuring(session.id, stretch, standingPrompts(query, generation, row));
      },
      readOn: (turns) => !row.revert && readOn(rowsOf(query, session, turns.position), session, turns),
    };
  }

  return [
    ...Array.from(newer.values(), (row) => stored(VERSION_2, row, newer)),
    ...Array.from(older.values(), (row) => stored(VERSION_1, row, older)),
  ];
}

/** For OpenCode and its forks. `variable` names a database in another place. */
export function databaseTranscripts(layout: Layout, variable: string): DatabaseTranscripts {
  return {
    kind: 'database',
    layout,
    moved: {
      find: ({ data }, { env }) => (env[variable] ? resolve(data, env[variable]) : undefined),
      place: (path) => ({
        root: dirname(path),
        folders: /^$/,
        files: new RegExp(`^${basename(path).replace(/[^\w]/g, '\\$&')}$`),
      }),
    },
    sessions,
    sessionsInFile: (path) => (path.endsWith('.json') ? [sessionInFile(path)] : undefined),
    queryArguments: (path, sql) => ({ args: ['db', sql, '--format', 'json'], env: { [variable]: path } }),
  };
}

export const transcripts = databaseTranscripts(
  {
    folders: /^storage(?:\/session(?:\/[^/]+)?)?$/,
    files: /^(?:opencode(?:-[\w.-]+)?\.db|storage\/session\/[^/]+\/[^/]+\.json)$/,
  },
  'OPENCODE_DB',
);
