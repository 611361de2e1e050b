import { basename, dirname, resolve } from 'node:path';
import { sqlString, tableNames } from '../../adapter/sql-text.ts';
import type { DatabaseTranscripts, Query, StoredSession } from '../../adapter/transcripts.ts';
import { type Fields, fields, items, parseFields, text, timeOf } from '../../turns/fields.ts';
import { type TurnRecorder, UNKNOWN_FORMAT } from '../../turns/recorder.ts';
import { type Message, messageReader } from './transcripts-messages.ts';

const PAGE_ROWS = 100;

/** Pages keep a long session out of memory, and keep no read open while the host wants to checkpoint. */
function* pagesOf(query: Query, select: string): Generator<Fields[]> {
  for (let offset = 0, isLast = false; !isLast; offset += PAGE_ROWS) {
    const rows = query(`${select} LIMIT ${PAGE_ROWS} OFFSET ${offset}`);
    isLast = rows.length < PAGE_ROWS;
    if (rows.length > 0) yield rows;
  }
}

function toMessage(row: Fields, parts?: Fields[]): Message {
  const data = fields(parseFields(row.data));
  return {
    id: text(row.id),
    type: text(row.type ?? data.role),
    createdAt: timeOf(fields(data.time).created) ?? timeOf(row.time_created) ?? 0,
    data,
    parts: parts ?? items(data.content),
  };
}

/** A session's messages from a position on, each with its own. */
type Rows = Iterable<[position: number, message: Message]>;

function* rowsOfVersion1(query: Query, session: Fields, from: number): Rows {
  const select = `SELECT id, time_created, data FROM message
    WHERE session_id = ${sqlString(text(session.id))} AND time_created >= ${from} ORDER BY time_created, id`;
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

function* rowsOfVersion2(query: Query, session: Fields, from: number): Rows {
  const select = `SELECT id, type, seq, time_created, data FROM session_message
    WHERE session_id = ${sqlString(text(session.id))} AND seq >= ${from} ORDER BY seq`;
  for (const rows of pagesOf(query, select)) for (const row of rows) yield [Number(row.seq), toMessage(row)];
}

function* read(rows: Rows, session: Fields, turns: TurnRecorder): Iterable<void> {
  const take = messageReader(turns, session);
  for (const [position, message] of rows) {
    turns.position = position;
    take(message);
    yield;
  }
}

/** Only the agent's replies can be taken twice. If the row that was read last is gone, the user has undone it. */
function readOn(rows: Rows, session: Fields, turns: TurnRecorder): boolean {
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

function sessions(query: Query): StoredSession[] {
  const tables = tableNames(query);
  const hasMovedParts = tables.has('session_part') && query('SELECT 1 FROM session_part LIMIT 1').length > 0;
  // `time_updated` lags behind the last write, and this counter does not.
  const changes = tables.has('event_sequence')
    ? 'SELECT seq FROM event_sequence WHERE aggregate_id = sessions.id'
    : "SELECT count(*) || ':' || max(time_updated) FROM message WHERE session_id = sessions.id";
  const listed = (table: string, rowsOf: typeof rowsOfVersion1) =>
    query(
      `SELECT id, directory, time_created, time_updated, (${changes}) AS changes FROM ${table} AS sessions
       WHERE parent_id IS NULL ORDER BY time_updated DESC`,
    ).map(
      (session): StoredSession => ({
        // An upgrade keeps the old tables and 1.x can go on writing to them, so each has its own cursor.
        id: `${table}:${text(session.id)}`,
        version: `${session.time_updated}:${session.changes}`,
        activeAt: timeOf(session.time_updated) ?? 0,
        read(turns, position) {
          if (hasMovedParts) turns.warning = UNKNOWN_FORMAT;
          return read(rowsOf(query, session, position), session, turns);
        },
        readOn: (turns) => readOn(rowsOf(query, session, turns.position), session, turns),
      }),
    );
  if (!tables.has('session_v2')) return listed('session', rowsOfVersion1);
  return [...listed('session_v2', rowsOfVersion2), ...(tables.has('message') ? listed('session', rowsOfVersion1) : [])];
}

export const transcripts: DatabaseTranscripts = {
  kind: 'database',
  layout: { folders: /^$/, files: /^opencode(?:-[\w.-]+)?\.db$/ },
  moved: {
    find: ({ data }, { env }) => (env.OPENCODE_DB ? resolve(data, env.OPENCODE_DB) : undefined),
    place: (path) => ({
      root: dirname(path),
      folders: /^$/,
      files: new RegExp(`^${basename(path).replace(/[^\w]/g, '\\$&')}$`),
    }),
  },
  sessions,
  queryArguments: (path, sql) => ({ args: ['db', sql, '--format', 'json'], env: { OPENCODE_DB: path } }),
};
