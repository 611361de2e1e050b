import { expectStep, expectWord } from '../../adapter/transcripts-drift.ts';
import type { TurnDraft } from '../../turns/draft.ts';
import { contentText, type Fields, fields, integer, sum, text } from '../../turns/fields.ts';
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

const REFUSED = /^The user (?:rejected|dismissed)/;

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
    failed: state.status === 'error',
    cancelled: isAbort(state.error) || REFUSED.test(error) || error === 'Tool execution aborted',
    exitCode,
    output: error || text(state.output) || contentText(state.content).replace(/\nExited with code \d+$/, ''),
  });
  return REFUSED.test(error);
}

function takeReply(turns: TurnRecorder, turn: TurnDraft, { id, data, parts }: Message): void {
  const tokens = fields(data.tokens);
  const cache = fields(tokens.cache);
  turn.spend(id, sum(tokens.input, cache.read, cache.write), sum(tokens.output, tokens.reasoning));
  turn.model = text(data.modelID ?? fields(data.model).id);
  turn.resume();
  turn.say(contentText(parts.filter(({ type }) => type === 'text')));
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
export function messageReader(turns: TurnRecorder, session: Fields): (message: Message) => void {
  /** When the latest reply stopped being worked on; a message sent before that joins its turn. */
  let busyUntil = 0;
  let isCompacting = false;

  function takePrompt({ type, createdAt, data, parts }: Message): void {
    const typed = parts.filter((part) => part.type === 'text' && !part.synthetic && !part.ignored);
    const prompt = text(data.text) || contentText(typed);
    isCompacting = parts.some((part) => part.type === 'compaction');
    if (!withoutOwnText(prompt).trim()) return;
    const isWake = type === 'synthetic' || typed.some(({ metadata }) => fields(metadata).source === 'mio');
    if (turns.open && !turns.open.hasEnded && createdAt <= busyUntil) {
      if (!isWake) turns.open.ask(prompt);
      return;
    }
    const turn = turns.begin({
      // A fork gives its copies new ids, but keeps their times.
      key: `${createdAt}:${prompt.trim().slice(0, 200).split('\n', 1)[0]}`,
      sessionId: text(session.id),
      cwd: text(session.directory),
      origin: isWake ? 'wake' : undefined,
      isCopy: createdAt < Number(session.time_created),
    });
    turn.ask(prompt).needsReply = isWake;
    busyUntil = 0;
  }

  return (message) => {
    const { type, data } = message;
    turns.at(message.createdAt);
    checkWords(turns, message);
    if (type === 'user' || type === 'synthetic') takePrompt(message);
    else if (type === 'assistant' && !data.summary && !isCompacting) {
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
