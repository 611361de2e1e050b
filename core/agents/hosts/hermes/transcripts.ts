import { hash } from 'node:crypto';
import { sqlString } from '../../adapter/sql-text.ts';
import type { DatabaseTranscripts, Query, StoredSession } from '../../adapter/transcripts.ts';
import { expectStep, expectWord } from '../../adapter/transcripts-drift.ts';
import type { TurnDraft } from '../../turns/draft.ts';
import {
  contentText,
  type Fields,
  fields,
  integer,
  items,
  parseFields,
  sum,
  text,
  timeOf,
} from '../../turns/fields.ts';
import type { TurnRecorder } from '../../turns/recorder.ts';
import { toolUse } from '../../turns/tool-use.ts';

const PAGE_ROWS = 200;
const FAILED_TURN = /^(?:Your request was not processed\.|This turn did not complete\.)/;
const JSON_MARK = '\0json:';

const parsedValue = (json: string) => parseFields(`{"value":${json}}`)?.value;
const startedBy = (session: Fields, ...keys: string[]) => keys.some((key) => parseFields(session.model_config)?.[key]);

function contentOf({ content }: Fields): string {
  const stored = text(content);
  return stored.startsWith(JSON_MARK) ? contentText(parsedValue(stored.slice(JSON_MARK.length))) : stored;
}

function takeResult(turns: TurnRecorder, turn: TurnDraft, row: Fields): void {
  let content = contentOf(row);
  if (content.startsWith('<untrusted_tool_result')) {
    content = content.slice(content.indexOf('\n\n') + 2, content.lastIndexOf('</untrusted_tool_result>'));
  }
  const { output, result, error, success, exit_code, files_modified } = fields(parseFields(content));
  const id = text(row.tool_call_id);
  if ((output && exit_code !== undefined) || files_modified) expectStep(turns, id);
  turn.result(id, {
    failed: Boolean(error) || success === false,
    cancelled: exit_code === 130 && text(output).includes('[Command interrupted'),
    exitCode: integer(exit_code),
    output: [text(output ?? result), text(error)].filter(Boolean).join('\n'),
  });
}

function takeReply(turn: TurnDraft, row: Fields): void {
  const said = contentOf(row);
  const calls = items(parsedValue(text(row.tool_calls)));
  if (row.display_kind === 'failed_turn' || FAILED_TURN.test(said)) turn.end('failure');
  else if (said.startsWith('Operation interrupted')) turn.end('aborted');
  else {
    turn.say(said);
    turn.spend(`${row.id}`, 0, sum(row.token_count));
    for (const call of calls) {
      const { name, arguments: input } = fields(call.function);
      const deferred = name === 'tool_call' ? parseFields(input) : undefined;
      turn.call(text(call.id), toolUse(text(deferred?.name ?? name), deferred?.arguments ?? input));
    }
    if (calls.length === 0 && said && row.finish_reason !== 'length') turn.end('success');
  }
}

/** Compaction can carry a conversation on in a new session, even in the middle of a turn. */
function withPredecessors(session: Fields, all: Map<unknown, Fields>): Set<Fields> {
  const chain = new Set([session]);
  for (const link of chain) {
    const parent = all.get(link.parent_session_id);
    if (parent && !startedBy(link, '_branched_from', '_reset_from')) chain.add(parent);
  }
  return chain;
}

/** Always from the start, since only the earlier rows show which of the later ones are repeats. */
function* readSession(query: Query, session: Fields, all: Map<unknown, Fields>, turns: TurnRecorder): Iterable<void> {
  const ids = [...withPredecessors(session, all)].map(({ id }) => sqlString(text(id))).join(', ');
  const seen = new Set<string>();
  for (let after = 0, isLastPage = false; !isLastPage; ) {
    const rows = query(
      `SELECT * FROM messages WHERE session_id IN (${ids}) AND id > ${after} ORDER BY id LIMIT ${PAGE_ROWS}`,
    );
    isLastPage = rows.length < PAGE_ROWS;
    for (const row of rows) {
      after = Number(row.id);
      const key = hash('sha256', `${row.role}:${row.timestamp}:${row.tool_call_id}:${row.content}:${row.tool_calls}`);
      const isRepeat = seen.has(key) || seen.has(text(row.message_uid) || key);
      seen.add(key).add(text(row.message_uid) || key);
      if (isRepeat || row._compressed_summary || row.display_kind === 'hidden') continue;
      const owner = all.get(row.session_id) ?? session;
      turns.at(row.timestamp);
      expectWord(turns, 'role', row.role, /^(?:user|assistant|tool|system|session_meta)$/);
      if (row.role === 'user') {
        const turn = turns.begin({
          key: text(row.message_uid) || key,
          sessionId: text(owner.id),
          cwd: text(owner.cwd ?? owner.git_repo_root),
          branch: text(owner.git_branch),
          isCopy: startedBy(owner, '_branched_from') && Number(row.timestamp) < Number(owner.started_at),
        });
        turn.ask(contentOf(row)).model = text(owner.model);
      } else if (row.role === 'tool' && turns.open) takeResult(turns, turns.open, row);
      else if (row.role === 'assistant') {
        const turn = turns.replying();
        if (turn) takeReply(turn, row);
      }
      yield;
    }
  }
}

function sessions(query: Query): StoredSession[] {
  const columns = query("SELECT name FROM pragma_table_info('sessions')")
    .map(({ name }) => text(name))
    .filter((name) =>
      /^(?:id|model|model_config|parent_session_id|started_at|cwd|git_branch|git_repo_root)$/.test(name),
    );
  const all = new Map(query(`SELECT ${columns.join(', ') || 'id'} FROM sessions`).map((row) => [row.id, row]));
  const latest = query(
    `SELECT messages.session_id, timestamp, id || ':' || size || ':' || coalesce(length(content), 0) AS version
     FROM (SELECT max(id) AS last, count(*) AS size FROM messages GROUP BY session_id)
     JOIN messages ON id = last ORDER BY id DESC`,
  );
  return latest.flatMap(({ session_id, timestamp, version }): StoredSession[] => {
    const session = all.get(session_id);
    if (!session || startedBy(session, '_delegate_from')) return [];
    const read = (turns: TurnRecorder) => readSession(query, session, all, turns);
    return [{ id: text(session_id), version: text(version), activeAt: timeOf(timestamp) ?? 0, read }];
  });
}

export const transcripts: DatabaseTranscripts = {
  kind: 'database',
  layout: { folders: /^$/, files: /^state\.db$/ },
  sessions,
};
