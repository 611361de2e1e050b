import { expectStep, expectWord } from '../../adapter/transcripts-drift.ts';
import { unwrappedReport } from '../../turns/dialogue-reports.ts';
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
import { withoutOwnText } from '../../turns/markup.ts';
import type { TurnRecorder } from '../../turns/recorder.ts';
import { toolUse } from '../../turns/tool-use.ts';

/** A message of either major version. */
export interface Message {
  id: string;
  type: string;
  createdAt: number;
  data: Fields;
  parts: Fields[];
}

export interface Session {
  id: string;
  /** Differs from `id` in a sub-agent's session. */
  rootId: string;
  directory: string;
  title: string;
  createdAt: number;
  headless: boolean;
}

export function toMessage(row: Fields, parts?: Fields[]): Message {
  const data = fields(parseFields(row.data));
  return {
    id: text(row.id),
    type: text(row.type ?? data.role),
    createdAt: timeOf(fields(data.time).created) ?? timeOf(row.time_created) ?? 0,
    data,
    parts: parts ?? items(data.content),
  };
}

const REFUSED = /^(?:Error: )?The user (?:rejected|dismissed)/;
const PLACEHOLDER_TITLE = /^(?:New|Child) session - \d{4}-/;
/** A skill that is run as a command becomes the message, followed by these two lines and by what was typed. */
const SKILL_END = /\nBase directory for this skill: [^\n]*?([^\\/\n]+)[\\/]?\nRelative paths in this skill[^\n]*/;
const SUBAGENT_NOTICE = /^You are a subagent spawned by another session\.\n/;
/** Plugins can only speak as the user, and mark their messages so. */
const PLUGIN_MESSAGE = /^\[SYSTEM DIRECTIVE\b|<!-- OMO_INTERNAL_INITIATOR -->/;

function withoutWrappers(prompt: string): string {
  const end = SKILL_END.exec(prompt);
  return end ? `/${end[1]} ${prompt.slice(end.index + end[0].length).trim()}` : prompt.replace(SUBAGENT_NOTICE, '');
}

const errorText = (error: unknown) =>
  text(error) || text(fields(error).message) || text(fields(fields(error).data).message) || text(fields(error).name);
const isAbort = (error: unknown) => fields(error).type === 'aborted' || fields(error).name === 'MessageAbortedError';

/** Answers whether the user refused the call. */
function takeCall(turns: TurnRecorder, turn: TurnDraft, part: Fields): boolean {
  const state = fields(part.state);
  const id = text(part.callID ?? part.id);
  // The model is still writing its arguments.
  if (state.status === 'pending' || state.status === 'streaming') return false;
  if (!turn.hasCall(id)) turn.call(id, toolUse(text(part.tool ?? part.name), state.input));
  if (state.status !== 'completed' && state.status !== 'error') return false;
  const error = errorText(state.error);
  const exitCode = integer(fields(state.metadata).exit);
  if (exitCode !== null || (!error && fields(state.input).oldString)) expectStep(turns, id);
  turn.result(id, {
    // A call of a tool that does not exist is recorded as one of `invalid`, which completes.
    failed: state.status === 'error' || (part.tool ?? part.name) === 'invalid',
    details: state.metadata,
    cancelled: isAbort(state.error) || REFUSED.test(error) || error === 'Tool execution aborted',
    exitCode,
    output: error || text(state.output) || contentText(state.content).replace(/\nExited with code \d+$/, ''),
  });
  return REFUSED.test(error);
}

function spend(turn: TurnDraft, { id, data }: Message): void {
  const tokens = fields(data.tokens);
  const cache = fields(tokens.cache);
  turn.spend(id, sum(tokens.input, cache.read, cache.write), sum(tokens.output, tokens.reasoning));
}

const saidIn = ({ parts }: Message) => contentText(parts.filter(({ type }) => type === 'text'));

function takeCompaction(turn: TurnDraft, message: Message): void {
  const { error, finish, summary } = message.data;
  spend(turn, message);
  if (!error) turn.keep({ kind: 'summary', text: text(summary) || (finish ? saidIn(message) : '') });
}

function takeReply(turns: TurnRecorder, turn: TurnDraft, message: Message): void {
  const { data, parts } = message;
  spend(turn, message);
  turn.model = text(data.modelID ?? fields(data.model).id);
  turn.resume();
  turn.say(saidIn(message));
  const refusals = parts.filter(({ type }) => type === 'tool').map((part) => takeCall(turns, turn, part));
  if (data.error) turn.end(isAbort(data.error) ? 'aborted' : 'failure', errorText(data.error));
  else if (data.finish === 'stop' || (!data.finish && fields(data.time).completed && refusals.length === 0)) {
    turn.end('success');
  } else if (refusals.includes(true)) turn.end('aborted');
}

function checkWords(turns: TurnRecorder, { type, data, parts }: Message): void {
  if (data.outcome) expectWord(turns, 'message type', type, /^idle$/);
  else if (data.finish) expectWord(turns, 'message type', type, /^(?:assistant|compaction)$/);
  if (type === 'idle') expectWord(turns, 'outcome', data.outcome, /^(?:succeeded|failed|interrupted)$/);
  expectWord(turns, 'finish reason', data.finish, /^(?:stop|tool-calls|error|length|content-filter|other|unknown)$/);
  for (const part of parts) {
    const { status } = fields(part.state);
    if (status || part.text) expectWord(turns, 'part', part.type, /^(?:tool|text|reasoning)$/);
    expectWord(turns, 'status', status, /^(?:completed|error|pending|running|streaming)$/);
  }
}

/** Gives the function that takes a session's messages in order. */
export function messageReader(turns: TurnRecorder, session: Session): (message: Message) => void {
  /** When the latest reply stopped being worked on; a message sent before that joins its turn. */
  let busyUntil = 0;
  let isCompacting = false;
  const agentId = session.id === session.rootId ? undefined : session.id;

  function takePrompt({ type, createdAt, data, parts }: Message): void {
    const typed = parts.filter((part) => part.type === 'text' && !part.synthetic && !part.ignored);
    const prompt = text(data.text) || contentText(typed);
    isCompacting = parts.some((part) => part.type === 'compaction');
    const isWake = type === 'synthetic' || typed.some(({ metadata }) => fields(metadata).source === 'mio');
    // A sub-agent in the background reports by a message.
    const notices = [
      type === 'synthetic' ? prompt : '',
      ...parts.map((part) => (part.synthetic ? text(part.text) : '')),
    ];
    const reports = notices.filter((notice) => /^<(?:task|subagent) /.test(notice)).map(unwrappedReport);
    if (withoutOwnText(prompt).trim()) ask(prompt, createdAt, isWake);
    for (const report of reports) turns.open?.keep({ kind: 'report', text: report });
  }

  function ask(prompt: string, createdAt: number, isWake: boolean): void {
    const origin = isWake ? 'wake' : PLUGIN_MESSAGE.test(prompt) ? 'host' : undefined;
    if (turns.open && !turns.open.hasEnded && createdAt <= busyUntil) {
      if (!origin) turns.open.ask(withoutWrappers(prompt));
      return;
    }
    const turn = turns.begin({
      // A fork gives its copies new ids, but keeps their times.
      key: `${agentId ?? ''}${createdAt}:${prompt.trim().slice(0, 200).split('\n', 1)[0]}`,
      sessionId: session.rootId,
      agentId,
      cwd: session.directory,
      origin,
      headless: session.headless,
      isCopy: createdAt < session.createdAt,
    });
    turn.ask(withoutWrappers(prompt)).needsReply = origin !== undefined;
    if (!agentId && !PLACEHOLDER_TITLE.test(session.title)) turns.title(session.title);
    busyUntil = 0;
  }

  return (message) => {
    const { type, data } = message;
    turns.at(message.createdAt);
    checkWords(turns, message);
    if (type === 'user' || type === 'synthetic') takePrompt(message);
    else if (type === 'compaction' || (type === 'assistant' && (data.summary || isCompacting))) {
      if (turns.open) takeCompaction(turns.open, message);
    } else if (type === 'assistant') {
      const turn = turns.replying();
      const completed = integer(fields(data.time).completed);
      turns.at(completed);
      if (turn) takeReply(turns, turn, message);
      // 2.x stores a waiting message just after the step that it waited for. A killed step never completes.
      busyUntil = completed === null ? 0 : completed + 1000;
    } else if (type === 'idle' && turns.open && !turns.open.hasEnded) {
      const outcome = data.outcome === 'succeeded' ? 'success' : data.outcome === 'failed' ? 'failure' : 'aborted';
      turns.open.end(outcome, errorText(data.error));
    }
  };
}
