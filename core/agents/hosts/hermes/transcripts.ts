import { hash } from 'node:crypto';
import { knownColumns, sqlString } from '../../adapter/sql-text.ts';
import type { DatabaseTranscripts, Query, StoredSession } from '../../adapter/transcripts.ts';
import { expectStep, expectWord } from '../../adapter/transcripts-drift.ts';
import type { TurnDraft, TurnStart } from '../../turns/draft.ts';
import {
  contentText,
  type Fields,
  fields,
  integer,
  items,
  parseFields,
  parseJson,
  sum,
  text,
  timeOf,
} from '../../turns/fields.ts';
import type { TurnRecorder } from '../../turns/recorder.ts';
import { toolUse } from '../../turns/tool-use.ts';
import { promptOf, SUMMARY, splitSteering } from './transcripts-prompts.ts';

const PAGE_ROWS = 200;
const INPUT_COLUMNS = ['input_tokens', 'cache_read_tokens', 'cache_write_tokens'];
const SESSION_COLUMNS = [
  ...'id source title model model_config parent_session_id started_at cwd git_branch git_repo_root'.split(' '),
  ...INPUT_COLUMNS,
  'output_tokens',
];
const FAILED_TURN = /^(?:Your request was not processed\.|This turn did not complete\.)/;
const DENIED = /^BLOCKED: (?:User denied|(?:Command|Action) denied by user)/;
const JSON_MARK = '\0json:';

const startedBy = (session: Fields, ...keys: string[]) => keys.some((key) => parseFields(session.model_config)?.[key]);

const inputTokens = (session: Fields) => sum(...INPUT_COLUMNS.map((column) => session[column]));

function contentOf({ content }: Fields): string {
  const stored = text(content);
  return stored.startsWith(JSON_MARK) ? contentText(parseJson(stored.slice(JSON_MARK.length))) : stored;
}

function takeResult(turns: TurnRecorder, turn: TurnDraft, row: Fields): void {
  const [whole, typed] = splitSteering(contentOf(row));
  let content = whole;
  if (content.startsWith('<untrusted_tool_result')) {
    content = content.slice(content.indexOf('\n\n') + 2, content.lastIndexOf('</untrusted_tool_result>'));
  }
  const { output, result, error, success, exit_code, files_modified } = fields(parseFields(content));
  const id = text(row.tool_call_id);
  if ((output && exit_code !== undefined) || files_modified) expectStep(turns, id);
  const isDenied = DENIED.test(text(error));
  turn.result(id, {
    failed: Boolean(error) || success === false,
    cancelled: isDenied || (exit_code === 130 && text(output).includes('[Command interrupted')),
    exitCode: integer(exit_code),
    // A reply or a report is the whole result.
    output: [text(output ?? result), text(error)].filter(Boolean).join('\n') || (output === undefined ? content : ''),
  });
  const reason = isDenied ? /Reason given by the user: "(.*)"/s.exec(text(error))?.[1] : undefined;
  turn.keep({ kind: 'feedback', about: turn.useOf(id)?.name, text: reason ?? '' });
  turn.ask(typed);
}

function takeReply(turn: TurnDraft, row: Fields): void {
  const said = contentOf(row);
  const calls = items(parseJson(text(row.tool_calls)));
  if (row.display_kind === 'failed_turn' || FAILED_TURN.test(said)) turn.end('failure');
  else if (said.startsWith('Operation interrupted')) turn.end('aborted');
  else {
    turn.say(said);
    for (const call of calls) {
      const { name, arguments: input } = fields(call.function);
      const deferred = name === 'tool_call' ? parseFields(input) : undefined;
      turn.call(text(call.id), toolUse(text(deferred?.name ?? name), deferred?.arguments ?? input));
    }
    if (calls.length === 0 && said && row.finish_reason !== 'length') turn.end('success');
  }
}

/** Hermes keeps tokens as a session's totals. They go to its first own reply, which does not move as the session grows. */
function takeTokens(turn: TurnDraft, row: Fields, owner: Fields, counted: Set<Fields>): void {
  if (!owner.output_tokens) turn.spend(`${row.id}`, 0, sum(row.token_count));
  if (counted.has(owner) || turn.start.isCopy) return;
  counted.add(owner);
  turn.spend(text(owner.id), inputTokens(owner), sum(owner.output_tokens));
}

/** Compaction can carry a conversation on in a new session, even in the middle of a turn. */
function withPredecessors(session: Fields, all: Map<unknown, Fields>): Set<Fields> {
  const chain = new Set([session]);
  for (const link of chain) {
    const parent = all.get(link.parent_session_id);
    if (parent && !startedBy(link, '_branched_from', '_reset_from', '_delegate_from')) chain.add(parent);
  }
  return chain;
}

/** For a sub-agent's session, the session that it works for. */
function delegatorOf(session: Fields, all: Map<unknown, Fields>): string | undefined {
  const first = [...withPredecessors(session, all)].at(-1) ?? session;
  if (!startedBy(first, '_delegate_from')) return undefined;
  return text(parseFields(first.model_config)?._delegate_from) || text(first.parent_session_id) || undefined;
}

function takePrompt(turns: TurnRecorder, row: Fields, owner: Fields, start: TurnStart): void {
  const [content, typed] = splitSteering(contentOf(row));
  const { prompt, origin } = promptOf(content || typed, row, owner);
  const isBusy = turns.open && !turns.open.hasEnded && turns.open.hasReply;
  if (isBusy && ((typed && !content) || origin === 'host')) {
    turns.open?.ask(typed);
    turns.discard(start);
    return;
  }
  const turn = turns.begin({
    ...start,
    cwd: text(owner.cwd ?? owner.git_repo_root),
    branch: text(owner.git_branch),
    origin,
    headless: owner.source === 'oneshot' || origin === 'program',
    isCopy: startedBy(owner, '_branched_from') && Number(row.timestamp) < Number(owner.started_at),
  });
  turn.ask(prompt).model = text(owner.model);
  turn.needsReply = origin === 'host';
  if (!start.agentId) turns.title(text(owner.title));
}

/** Always from the start, since only the earlier rows show which of the later ones are repeats. */
function* readSession(query: Query, session: Fields, all: Map<unknown, Fields>, turns: TurnRecorder): Iterable<void> {
  const ids = [...withPredecessors(session, all)].map(({ id }) => sqlString(text(id))).join(', ');
  const delegator = delegatorOf(session, all);
  const seen = new Set<string>();
  const counted = new Set<Fields>();
  /** Each prompt's turn, under all that tells a copy of it. */
  const begun = new Map<string, TurnStart>();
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
      const owner = all.get(row.session_id) ?? session;
      const uid = text(row.message_uid) || key;
      const start = begun.get(uid) ??
        begun.get(key) ?? { key: uid, sessionId: delegator ?? text(owner.id), agentId: delegator && text(owner.id) };
      if (row.role === 'user') {
        begun.set(uid, start).set(key, start);
        // A rewrite sets the old rows aside and inserts them again, so the latest copy decides.
        if (!delegator) turns.setUndone(start, row.active === 0 && !row.compacted);
      }
      if (isRepeat) continue;
      const content = contentOf(row);
      if (row._compressed_summary || (row.role !== 'tool' && SUMMARY.test(content))) {
        turns.open?.keep({ kind: 'summary', text: content.replace(SUMMARY, '') });
        if (row.role === 'user' && !row._compressed_summary) turns.discard(start);
        continue;
      }
      if (row.display_kind === 'hidden') continue;
      turns.at(row.timestamp);
      expectWord(turns, 'role', row.role, /^(?:user|assistant|tool|system|session_meta)$/);
      if (row.role === 'user') takePrompt(turns, row, owner, start);
      else if (row.role === 'tool' && turns.open) takeResult(turns, turns.open, row);
      else if (row.role === 'assistant') {
        const turn = turns.replying();
        if (turn) takeReply(turn, row);
        if (turn) takeTokens(turn, row, owner, counted);
      }
      yield;
    }
  }
}

function sessions(query: Query): StoredSession[] {
  const columns = knownColumns(query, 'sessions', SESSION_COLUMNS);
  const all = new Map(query(`SELECT ${columns || 'id'} FROM sessions`).map((row) => [row.id, row]));
  // An undo adds no row.
  const size = knownColumns(query, 'messages', ['active']) ? "count(*) || ':' || total(active)" : 'count(*)';
  const latest = query(
    `SELECT messages.session_id, timestamp, id || ':' || size || ':' || coalesce(length(content), 0) AS version
     FROM (SELECT max(id) AS last, ${size} AS size FROM messages GROUP BY session_id)
     JOIN messages ON id = last ORDER BY id DESC`,
  );
  return latest.flatMap(({ session_id, timestamp, version }): StoredSession[] => {
    const session = all.get(session_id);
    if (!session) return [];
    const read = (turns: TurnRecorder) => readSession(query, session, all, turns);
    return [
      {
        id: text(session_id),
        version: `${version}:${inputTokens(session)}:${hash('sha256', text(session.title)).slice(0, 8)}`,
        activeAt: timeOf(timestamp) ?? 0,
        read,
      },
    ];
  });
}

export const transcripts: DatabaseTranscripts = {
  kind: 'database',
  layout: { folders: /^$/, files: /^state\.db$/ },
  sessions,
};
